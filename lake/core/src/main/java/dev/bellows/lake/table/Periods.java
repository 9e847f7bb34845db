package dev.bellows.lake.table;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;

/** The stretch of time that a partition stands for. */
public final class Periods {
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "hour",
          ChronoUnit.HOURS,
          "day",
          ChronoUnit.DAYS,
          "month",
          ChronoUnit.MONTHS,
          "year",
          ChronoUnit.YEARS);

  private Periods() {}

  /** The column whose time the table is partitioned by. */
  public static Optional<String> column(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> unit(spec, field).isPresent())
        .findFirst()
        .map(field -> spec.schema().findColumnName(field.sourceId()));
  }

  /** False for a partition that has no time. */
  public static boolean endsBefore(PartitionSpec spec, StructLike partition, Instant time) {
    return end(spec, partition).filter(end -> !end.isAfter(time)).isPresent();
  }

  /** False for a partition that has no time. */
  public static boolean endsAfter(PartitionSpec spec, StructLike partition, Instant time) {
    return end(spec, partition).filter(end -> end.isAfter(time)).isPresent();
  }

  /** Whether the table is partitioned by a time, which is NULL here. */
  public static boolean lacksTime(PartitionSpec spec, StructLike partition) {
    return column(spec).isPresent() && end(spec, partition).isEmpty();
  }

  private static Optional<Instant> end(PartitionSpec spec, StructLike partition) {
    for (int position = 0; position < spec.fields().size(); position++) {
      Optional<ChronoUnit> unit = unit(spec, spec.fields().get(position));
      if (unit.isPresent()) {
        return Optional.ofNullable(partition.get(position, Integer.class))
            .map(
                count ->
                    Instant.EPOCH
                        .atOffset(ZoneOffset.UTC)
                        .plus(count + 1L, unit.get())
                        .toInstant());
      }
    }
    return Optional.empty();
  }

  private static Optional<ChronoUnit> unit(PartitionSpec spec, PartitionField field) {
    boolean isDate =
        field.transform().isIdentity()
            && spec.schema().findType(field.sourceId()) instanceof Types.DateType;
    return Optional.ofNullable(UNITS.get(isDate ? "day" : field.transform().toString()));
  }
}
