package dev.bellows.scan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.ParquetShim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Finds in one file the {@link FlatColumns} that Spark would read. Throws where only Spark can
 * read, or refuse, one.
 */
final class StoredColumns {
  /** Fields that are read for nothing cost little below this. */
  private static final long NEGLIGIBLE_BYTES = 4L << 20;

  /**
   * A stored column or a part of one.
   *
   * @param path the engine's way to it, from the row or from the nearest element of a list
   * @param names Parquet's way to it
   */
  private record Place(Type type, List<Integer> path, List<String> names) {
    Place field(int position) {
      Type field = type.asGroupType().getType(position);
      return new Place(field, append(path, position), append(names, field.getName()));
    }

    Place asElement() {
      return new Place(type, List.of(), names);
    }

    ParquetSplit.Stored source() {
      return new ParquetSplit.Stored(path);
    }

    private static <T> List<T> append(List<T> items, T last) {
      return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
  }

  private final WantedColumns read;
  private final MessageType schema;
  private final Map<List<String>, DataType> wantedLeaves = new HashMap<>();
  private final List<List<String>> wholeColumns = new ArrayList<>();
  private final List<ParquetSplit.Column> all;

  StoredColumns(WantedColumns read, MessageType schema) {
    this.read = read;
    this.schema = schema;
    all = flatFields(read.schema(), new Place(schema, List.of(), List.of()), read.virtual());
  }

  /** Throws if too few of the bytes of {@link #leaves} are wanted. */
  static void checkWaste(long wantedBytes, long allBytes) {
    if (allBytes - wantedBytes > Math.max(NEGLIGIBLE_BYTES, 2 * wantedBytes)) {
      throw new UnsupportedPlanException("skipping most fields of the structs in an array or map");
    }
  }

  MessageType schema() {
    return schema;
  }

  List<ParquetSplit.Column> all() {
    return all;
  }

  /** What the engine reads for them. It takes an array or map whole. */
  List<Leaf> leaves() {
    List<ColumnDescriptor> columns = schema.getColumns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i -> new Leaf(i, columns.get(i), wantedLeaves.get(List.of(columns.get(i).getPath()))))
        .filter(
            leaf ->
                leaf.wanted() != null
                    || wholeColumns.stream()
                        .anyMatch(column -> Collections.indexOfSubList(leaf.names(), column) == 0))
        .toList();
  }

  /** The position of each of these names within the one before it. */
  List<Integer> pathOf(List<String> names) {
    Place place = new Place(schema, List.of(), List.of());
    for (String name : names) {
      place = place.field(place.type().asGroupType().getFieldIndex(name));
    }
    return place.path();
  }

  private List<ParquetSplit.Column> flatFields(
      StructType wanted, Place struct, Map<Integer, VirtualColumn> virtual) {
    List<Optional<Place>> places =
        find(
            wanted,
            struct,
            Maps.filterValues(virtual, column -> !(column instanceof VirtualColumn.StoredOr))
                .keySet());
    List<ParquetSplit.Column> columns = new ArrayList<>();
    for (int i = 0; i < places.size(); i++) {
      StructField field = wanted.fields()[i];
      VirtualColumn column = virtual.get(i);
      columns.addAll(
          column != null
              ? flat(field.dataType(), column, places.get(i))
              : places
                  .get(i)
                  .map(place -> flat(field.dataType(), place))
                  .orElseGet(() -> missing(field, struct)));
    }
    return columns;
  }

  private List<ParquetSplit.Column> flat(
      DataType type, VirtualColumn column, Optional<Place> stored) {
    if (column instanceof VirtualColumn.Fixed fixed) {
      return fixed(type, fixed.value());
    } else if (column instanceof VirtualColumn.Position position) {
      return List.of(new ParquetSplit.Position(position.offset()));
    } else if (column instanceof VirtualColumn.StoredOr either) {
      ParquetSplit.Column otherwise = flat(type, either.otherwise(), Optional.empty()).get(0);
      return List.of(
          stored.isEmpty()
              ? otherwise
              : new ParquetSplit.StoredOr(
                  (ParquetSplit.Stored) value(type, stored.get()), otherwise));
    }
    return List.of(new ParquetSplit.IsDeleted());
  }

  private List<ParquetSplit.Column> flat(DataType wanted, Place place) {
    if (!(wanted instanceof StructType struct)) {
      return List.of(value(wanted, place));
    }
    check(wanted, place);
    List<ParquetSplit.Column> columns =
        new ArrayList<>(List.of(new ParquetSplit.Presence(place.source())));
    columns.addAll(flatFields(struct, place, Map.of()));
    return columns;
  }

  private List<ParquetSplit.Column> missing(StructField field, Place struct) {
    Object value = read.keys().defaultOf(field);
    return value == null || struct.names().isEmpty()
        ? fixed(field.dataType(), value)
        : List.of(
            new ParquetSplit.FixedWithin(struct.source(), Types.constant(field.dataType(), value)));
  }

  private static List<ParquetSplit.Column> fixed(DataType type, @Nullable Object value) {
    if (!(type instanceof StructType struct)) {
      return List.of(constant(type, value));
    }
    List<ParquetSplit.Column> columns =
        new ArrayList<>(List.of(constant(DataTypes.BooleanType, value != null)));
    for (int i = 0; i < struct.length(); i++) {
      DataType field = struct.fields()[i].dataType();
      columns.addAll(
          fixed(
              field,
              value instanceof InternalRow row && !row.isNullAt(i) ? row.get(i, field) : null));
    }
    return columns;
  }

  private static ParquetSplit.Column constant(DataType type, @Nullable Object value) {
    return new ParquetSplit.Fixed(Types.constant(type, value));
  }

  /** Where each wanted field is stored, if it is. */
  private List<Optional<Place>> find(StructType wanted, Place struct, Set<Integer> fixed) {
    GroupType stored = struct.type().asGroupType();
    ListMultimap<Object, Integer> positions = ArrayListMultimap.create();
    for (int i = 0; i < stored.getFieldCount(); i++) {
      for (Object key : read.keys().ofStored(stored.getType(i), struct.field(i).names())) {
        positions.put(key, i);
      }
    }
    List<Optional<Place>> places = new ArrayList<>();
    for (StructField field : wanted.fields()) {
      if (fixed.contains(places.size())) {
        places.add(Optional.empty());
        continue;
      }
      List<Integer> matches = positions.get(read.keys().ofWanted(field));
      if (matches.isEmpty() && !field.nullable() && read.keys().defaultOf(field) == null) {
        throw new UnsupportedPlanException("a file without the required column " + field.name());
      }
      if (matches.size() > 1) {
        throw new UnsupportedPlanException("several stored columns that match " + field.name());
      }
      places.add(matches.stream().findFirst().map(struct::field));
    }
    if (!struct.names().isEmpty() && places.stream().allMatch(Optional::isEmpty)) {
      // Whether such a struct is null depends on Spark's settings.
      throw new UnsupportedPlanException("a struct that has none of the fields asked for");
    }
    return places;
  }

  private ParquetSplit.Column value(DataType wanted, Place place) {
    check(wanted, place);
    if (wanted instanceof ArrayType array) {
      wholeColumns.add(place.names());
      return new ParquetSplit.Elements(
          place.source(), value(array.elementType(), place.field(0).field(0).asElement()));
    }
    if (wanted instanceof MapType map) {
      wholeColumns.add(place.names());
      Place entry = place.field(0).asElement();
      return new ParquetSplit.Entries(
          place.source(),
          new ParquetSplit.Fields(
              entry.source(),
              List.of(
                  value(map.keyType(), entry.field(0)), value(map.valueType(), entry.field(1)))));
    }
    if (wanted instanceof StructType struct) {
      List<Optional<Place>> places = find(struct, place, Set.of());
      List<ParquetSplit.Column> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        fields.add(
            places
                .get(fields.size())
                .map(found -> value(field.dataType(), found))
                .orElseGet(() -> constant(field.dataType(), read.keys().defaultOf(field))));
      }
      return new ParquetSplit.Fields(place.source(), fields);
    }
    wantedLeaves.put(place.names(), wanted);
    return place.source();
  }

  private void check(DataType wanted, Place place) {
    boolean mayWiden = ParquetShim.widensParquet() || !(read.keys() instanceof SparkKeys);
    if (!StoredTypes.readsAs(place.type(), wanted)
        || (!mayWiden && StoredTypes.widens(place.type(), wanted))) {
      throw new UnsupportedPlanException(
          "reading '"
              + place.type().toString().lines().findFirst().orElse("")
              + "' as "
              + wanted.simpleString());
    }
  }
}
