package dev.bellows.scan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Shim;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Finds in one file the {@link FlatColumns} that Spark would read. Throws where only Spark can
 * read, or refuse, one.
 */
final class StoredColumns {
  private static final long MICROS_PER_MILLI = 1000;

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
  private final ParquetMetadata footer;
  private final Set<List<String>> wantedLeaves = new HashSet<>();
  private final List<List<String>> wholeColumns = new ArrayList<>();

  StoredColumns(WantedColumns read, ParquetMetadata footer) {
    this.read = read;
    this.footer = footer;
  }

  /** The positions, among the leaves of the file's schema, of those that hold wanted values. */
  BitSet wantedLeaves() {
    columns();
    List<String[]> paths = footer.getFileMetaData().getSchema().getPaths();
    BitSet leaves = new BitSet();
    for (int i = 0; i < paths.size(); i++) {
      leaves.set(i, wantedLeaves.contains(List.of(paths.get(i))));
    }
    return leaves;
  }

  List<ParquetSplit.Column> all() {
    List<ParquetSplit.Column> columns = columns();
    if (!wholeColumns.isEmpty()) {
      long wanted = bytes(wantedLeaves::contains);
      long unwanted =
          bytes(
              names ->
                  !wantedLeaves.contains(names)
                      && wholeColumns.stream()
                          .anyMatch(column -> Collections.indexOfSubList(names, column) == 0));
      if (unwanted > Math.max(NEGLIGIBLE_BYTES, 2 * wanted)) {
        throw new UnsupportedPlanException(
            "skipping most fields of the structs in an array or map");
      }
    }
    return columns;
  }

  private List<ParquetSplit.Column> columns() {
    return flatFields(
        read.schema(),
        new Place(footer.getFileMetaData().getSchema(), List.of(), List.of()),
        read.fixed());
  }

  private long bytes(Predicate<List<String>> chosen) {
    return chunks()
        .filter(chunk -> chosen.test(List.of(chunk.getPath().toArray())))
        .mapToLong(ColumnChunkMetaData::getTotalSize)
        .sum();
  }

  private Stream<ColumnChunkMetaData> chunks() {
    return footer.getBlocks().stream().flatMap(group -> group.getColumns().stream());
  }

  private List<ParquetSplit.Column> flatFields(
      StructType wanted, Place struct, Map<Integer, Constant> fixed) {
    List<Optional<Place>> places = find(wanted, struct, fixed.keySet());
    List<ParquetSplit.Column> columns = new ArrayList<>();
    for (int i = 0; i < places.size(); i++) {
      DataType type = wanted.fields()[i].dataType();
      Constant value = fixed.get(i);
      columns.addAll(
          value != null
              ? List.of(new ParquetSplit.Fixed(value))
              : places.get(i).map(place -> flat(type, place)).orElseGet(() -> missing(type)));
    }
    return columns;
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

  private static List<ParquetSplit.Column> missing(DataType type) {
    if (!(type instanceof StructType struct)) {
      return List.of(nullOf(type));
    }
    List<ParquetSplit.Column> columns =
        new ArrayList<>(
            List.of(new ParquetSplit.Fixed(Types.constant(DataTypes.BooleanType, false))));
    Stream.of(struct.fields()).forEach(field -> columns.addAll(missing(field.dataType())));
    return columns;
  }

  private static ParquetSplit.Column nullOf(DataType type) {
    return new ParquetSplit.Fixed(new Constant(FlatColumns.typeOf(type), null));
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
      if (matches.isEmpty() && !field.nullable()) {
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
                .orElseGet(() -> nullOf(field.dataType())));
      }
      return new ParquetSplit.Fields(place.source(), fields);
    }
    ValueType type = Types.of(wanted);
    if ((type == ValueType.Simple.DATE || type == ValueType.Simple.TIMESTAMP)
        && !isProleptic(place.type())
        && !isModern(place.type(), place.names())) {
      throw new UnsupportedPlanException("dates that may be in the legacy calendar");
    }
    wantedLeaves.add(place.names());
    return place.source();
  }

  private void check(DataType wanted, Place place) {
    boolean mayWiden = Shim.widensParquet() || !(read.keys() instanceof SparkKeys);
    if (!StoredTypes.readsAs(place.type(), wanted)
        || (!mayWiden && StoredTypes.widens(place.type(), wanted))) {
      throw new UnsupportedPlanException(
          "reading '"
              + place.type().toString().lines().findFirst().orElse("")
              + "' as "
              + wanted.simpleString());
    }
  }

  private boolean isProleptic(Type stored) {
    Map<String, String> fileKeys = footer.getFileMetaData().getKeyValueMetaData();
    var rebase =
        StoredTypes.isInt96(stored)
            ? DataSourceUtils.int96RebaseSpec(fileKeys::get, read.int96CalendarMode())
            : DataSourceUtils.datetimeRebaseSpec(fileKeys::get, read.calendarMode());
    return rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED());
  }

  /** Whether the footer shows that no value is old enough for the two calendars to differ. */
  private boolean isModern(Type stored, List<String> names) {
    long first = RebaseDateTime.lastSwitchJulianDay();
    if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp) {
      first =
          RebaseDateTime.lastSwitchJulianTs()
              / (timestamp.getUnit() == TimeUnit.MILLIS ? MICROS_PER_MILLI : 1);
    }
    ColumnPath name = ColumnPath.get(names.toArray(String[]::new));
    long least = first;
    return !StoredTypes.isInt96(stored)
        && chunks()
            .filter(chunk -> chunk.getPath().equals(name))
            .allMatch(
                chunk -> {
                  Statistics<?> values = chunk.getStatistics();
                  return values.hasNonNullValue()
                      ? ((Number) values.genericGetMin()).longValue() >= least
                      : values.getNumNulls() == chunk.getValueCount();
                });
  }
}
