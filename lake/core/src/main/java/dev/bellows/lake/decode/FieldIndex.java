package dev.bellows.lake.decode;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Finds a struct's fields by name, in any case, as Spark and Trino do. */
public final class FieldIndex {
  static final int ABSENT = -1;

  private final List<Types.NestedField> fields;
  private final Set<String> reserved;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int[] needingValues;

  /** The reserved columns are not the record's to fill. */
  FieldIndex(Types.StructType struct, Set<String> reserved) {
    this.reserved = reserved;
    fields = struct.fields();
    int[] own =
        IntStream.range(0, fields.size())
            .filter(i -> !reserved.contains(fields.get(i).name()))
            .toArray();
    for (int position : own) {
      positions.put(fields.get(position).name(), position);
      positions.putIfAbsent(folded(fields.get(position).name()), position);
    }
    needingValues =
        IntStream.of(own)
            .filter(i -> fields.get(i).isRequired() || fields.get(i).writeDefault() != null)
            .toArray();
  }

  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  int positionOf(String name) {
    Integer exact = positions.get(name);
    if (exact != null) {
      return exact;
    }
    if (reserved.contains(folded(name))) {
      throw BadRecord.because("this name is kept for a column of Kafka's").within(name);
    }
    return positions.getOrDefault(folded(name), ABSENT);
  }

  Row newRow() {
    Row row = new Row(fields.size());
    for (int position : needingValues) {
      row.set(position, fields.get(position).writeDefault());
    }
    return row;
  }

  /** A second value for a column would lose the first. */
  void put(Row row, int position, @Nullable Object value) {
    Object before = row.get(position);
    if (before != null
        && !before.equals(fields.get(position).writeDefault())
        && !before.equals(value)) {
      throw BadRecord.because("the field is given twice");
    }
    row.set(position, value);
  }

  Row complete(Row row) {
    for (int position : needingValues) {
      if (row.get(position) == null && fields.get(position).isRequired()) {
        throw BadRecord.because("the table requires a value").within(fields.get(position).name());
      }
    }
    return row;
  }
}
