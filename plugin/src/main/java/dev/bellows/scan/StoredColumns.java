package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Finds in one file the {@link FlatColumns} that Spark would read. Throws where only Spark can
 * read, or refuse, one.
 */
record StoredColumns(ParquetRead read, ParquetMetadata footer) {
  private static final long MICROS_PER_MILLI = 1000;

  List<ParquetSplit.Column> all() {
    return fields(read.dataColumns(), footer.getFileMetaData().getSchema(), List.of());
  }

  private List<ParquetSplit.Column> fields(
      StructType wanted, GroupType stored, List<Integer> path) {
    Map<String, List<Integer>> positions =
        IntStream.range(0, stored.getFieldCount())
            .boxed()
            .collect(Collectors.groupingBy(position -> key(stored.getFieldName(position))));
    if (!path.isEmpty()
        && Stream.of(wanted.fieldNames()).noneMatch(name -> positions.containsKey(key(name)))) {
      // Whether such a struct is null depends on Spark's settings.
      throw new UnsupportedPlanException("a struct that has none of the fields asked for");
    }
    List<ParquetSplit.Column> columns = new ArrayList<>();
    for (StructField field : wanted.fields()) {
      List<Integer> matches = positions.getOrDefault(key(field.name()), List.of());
      if (matches.size() > 1) {
        throw new UnsupportedPlanException("several stored columns that match " + field.name());
      }
      columns.addAll(
          matches.isEmpty()
              ? missing(field.dataType())
              : column(
                  field.dataType(),
                  stored.getType(matches.get(0)),
                  Stream.concat(path.stream(), matches.stream()).toList()));
    }
    return columns;
  }

  private static List<ParquetSplit.Column> missing(DataType type) {
    if (!(type instanceof StructType struct)) {
      return List.of(new ParquetSplit.Fixed(Types.constant(type, null)));
    }
    List<ParquetSplit.Column> columns =
        new ArrayList<>(
            List.of(new ParquetSplit.Fixed(Types.constant(DataTypes.BooleanType, false))));
    Stream.of(struct.fields()).forEach(field -> columns.addAll(missing(field.dataType())));
    return columns;
  }

  private List<ParquetSplit.Column> column(DataType wanted, Type stored, List<Integer> path) {
    if (!StoredTypes.readsAs(stored, wanted)) {
      throw new UnsupportedPlanException(
          "reading '"
              + stored.toString().lines().findFirst().orElse("")
              + "' as "
              + wanted.simpleString());
    }
    ParquetSplit.Stored source = new ParquetSplit.Stored(path);
    if (wanted instanceof StructType struct) {
      List<ParquetSplit.Column> columns =
          new ArrayList<>(List.of(new ParquetSplit.Presence(source)));
      columns.addAll(fields(struct, stored.asGroupType(), path));
      return columns;
    }
    ValueType type = Types.of(wanted);
    if ((type == ValueType.Simple.DATE || type == ValueType.Simple.TIMESTAMP)
        && !isProleptic(stored)
        && !isModern(stored, path)) {
      throw new UnsupportedPlanException("dates that may be in the legacy calendar");
    }
    return List.of(source);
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
  private boolean isModern(Type stored, List<Integer> path) {
    long first = RebaseDateTime.lastSwitchJulianDay();
    if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp) {
      first =
          RebaseDateTime.lastSwitchJulianTs()
              / (timestamp.getUnit() == TimeUnit.MILLIS ? MICROS_PER_MILLI : 1);
    }
    ColumnPath name = name(path);
    long least = first;
    return !StoredTypes.isInt96(stored)
        && footer.getBlocks().stream()
            .flatMap(group -> group.getColumns().stream())
            .filter(chunk -> chunk.getPath().equals(name))
            .allMatch(
                chunk -> {
                  Statistics<?> values = chunk.getStatistics();
                  return values.hasNonNullValue()
                      ? ((Number) values.genericGetMin()).longValue() >= least
                      : values.getNumNulls() == chunk.getValueCount();
                });
  }

  private ColumnPath name(List<Integer> path) {
    List<String> names = new ArrayList<>();
    Type type = footer.getFileMetaData().getSchema();
    for (int position : path) {
      type = type.asGroupType().getType(position);
      names.add(type.getName());
    }
    return ColumnPath.get(names.toArray(String[]::new));
  }

  private String key(String name) {
    return read.caseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }
}
