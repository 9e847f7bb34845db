package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.pages.ColumnChunk;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Spreads some rows of a batch over the stored columns, a column at a time, with the repetition and
 * definition levels of Dremel. It keeps only scratch arrays, so all files of a task share one.
 */
final class BatchShredder {
  private interface Writer {
    void write(Column column, Entries entries, List<ColumnChunk> chunks);
  }

  private final Calendars calendars;
  private final Writer[] columns;
  private final Entries rows = new Entries();
  private final Entries scratch = new Entries();
  private int leaves;

  /** The stored type must be the one that Spark or Iceberg derives, in Parquet's standard form. */
  BatchShredder(StructType type, GroupType stored, Calendars calendars) {
    this.calendars = calendars;
    columns = fields(fieldTypes(type), stored, 0, 0);
  }

  static boolean supports(DataType type) {
    try {
      Types.of(type);
      return isStored(type);
    } catch (UnsupportedPlanException tooDeep) {
      return false;
    }
  }

  private static boolean isStored(DataType type) {
    if (type instanceof StructType struct) {
      return !struct.isEmpty() && fieldTypes(struct).stream().allMatch(BatchShredder::isStored);
    }
    if (type instanceof MapType map) {
      return isStored(map.keyType()) && isStored(map.valueType());
    }
    return type instanceof ArrayType array
        ? isStored(array.elementType())
        : Types.isPlain(type) || type instanceof StringType || type instanceof AnsiIntervalType;
  }

  /**
   * Writes the rows {@code positions[from]} to {@code positions[to - 1]}, which ascend. Every chunk
   * must have room for them in its page.
   */
  void write(Batch batch, int[] positions, int from, int to, List<ColumnChunk> chunks) {
    rows.setRows(positions, from, to);
    writeAll(columns, batch.columns(), rows, chunks);
  }

  private static void writeAll(
      Writer[] fields, List<Column> columns, Entries entries, List<ColumnChunk> chunks) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].write(columns.get(i), entries, chunks);
    }
  }

  private static List<DataType> fieldTypes(StructType struct) {
    return Stream.of(struct.fields()).map(StructField::dataType).toList();
  }

  /**
   * @param definition the level that says that all above these fields is there
   * @param depth the lists and maps around them
   */
  private Writer[] fields(List<DataType> types, GroupType stored, int definition, int depth) {
    Writer[] fields = new Writer[types.size()];
    Arrays.setAll(fields, i -> field(types.get(i), stored.getType(i), definition, depth));
    return fields;
  }

  private Writer field(DataType type, Type stored, int definition, int depth) {
    boolean optional = stored.isRepetition(Type.Repetition.OPTIONAL);
    Writer values = values(type, stored, optional ? definition + 1 : definition, depth);
    Entries present = new Entries();
    return (column, entries, chunks) -> {
      boolean hasNulls = column.hasNulls() && present.setWithoutNulls(entries, column, definition);
      if (hasNulls && !optional) {
        throw new IllegalArgumentException(
            "A null cannot be written where the schema forbids one, at " + stored);
      }
      values.write(column, hasNulls ? present : entries, chunks);
    };
  }

  /** Of a column whose nulls the entries leave out. */
  private Writer values(DataType type, Type stored, int definition, int depth) {
    if (stored.isPrimitive()) {
      return leaf(ValueCopier.of(type, stored.asPrimitiveType(), calendars), definition);
    }
    if (type instanceof StructType struct) {
      Writer[] fields = fields(fieldTypes(struct), stored.asGroupType(), definition, depth);
      return (column, entries, chunks) -> writeAll(fields, column.children(), entries, chunks);
    }
    boolean isMap = type instanceof MapType;
    Writer[] parts =
        fields(
            type instanceof MapType map
                ? List.of(map.keyType(), map.valueType())
                : List.of(((ArrayType) type).elementType()),
            stored.asGroupType().getType(0).asGroupType(),
            definition + 1,
            depth + 1);
    Entries elements = new Entries();
    return (column, entries, chunks) -> {
      elements.setToElements(entries, column, definition, depth + 1);
      writeAll(parts, isMap ? column.elements().children() : column.children(), elements, chunks);
    };
  }

  private Writer leaf(ValueCopier copier, int definition) {
    int index = leaves++;
    return (column, entries, chunks) ->
        entries.writeTo(chunks.get(index), definition, column, copier, scratch);
  }
}
