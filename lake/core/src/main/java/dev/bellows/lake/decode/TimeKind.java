package dev.bellows.lake.decode;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A date or time that a schema stores as a count of units. */
record TimeKind(Type type, TimeUnit unit) {
  /** Debezium's name for a time in ISO 8601. */
  static final String ZONED_TEXT = "io.debezium.time.ZonedTimestamp";

  private static final Type ZONED = Types.TimestampType.withZone();
  private static final Type LOCAL = Types.TimestampType.withoutZone();

  /** By the name of Avro's logical type, or of Kafka Connect's or Debezium's. */
  static @Nullable TimeKind named(String name) {
    return switch (name.replace("org.apache.kafka.connect.data.", "connect.")) {
      case "date", "connect.Date", "io.debezium.time.Date" ->
          new TimeKind(Types.DateType.get(), TimeUnit.DAYS);
      case "time-millis", "connect.Time", "io.debezium.time.Time" ->
          new TimeKind(Types.TimeType.get(), TimeUnit.MILLISECONDS);
      case "time-micros", "io.debezium.time.MicroTime" ->
          new TimeKind(Types.TimeType.get(), TimeUnit.MICROSECONDS);
      case "timestamp-millis", "connect.Timestamp" -> new TimeKind(ZONED, TimeUnit.MILLISECONDS);
      case "timestamp-micros" -> new TimeKind(ZONED, TimeUnit.MICROSECONDS);
      case "timestamp-nanos" -> new TimeKind(ZONED, TimeUnit.NANOSECONDS);
      case "local-timestamp-millis", "io.debezium.time.Timestamp" ->
          new TimeKind(LOCAL, TimeUnit.MILLISECONDS);
      case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" ->
          new TimeKind(LOCAL, TimeUnit.MICROSECONDS);
      case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" ->
          new TimeKind(LOCAL, TimeUnit.NANOSECONDS);
      default -> null;
    };
  }

  /** Spark reads no table that has a time of day, and only a long holds nanoseconds. */
  Type column() {
    if (type instanceof Types.TimeType) {
      return Types.StringType.get();
    }
    return unit == TimeUnit.NANOSECONDS ? Types.LongType.get() : type;
  }

  /** The count as one of the {@link Values}. */
  Object value(long count) {
    if (type instanceof Types.DateType) {
      return count == (int) count
          ? new Values.Logical(LocalDate.ofEpochDay(count).toString(), count)
          : count;
    }
    if (type instanceof Types.TimeType) {
      return count >= 0 && unit.toDays(count) == 0
          ? new Values.Logical(
              LocalTime.ofNanoOfDay(unit.toNanos(count)).format(ISO_LOCAL_TIME), count)
          : count;
    }
    Instant time = Instant.EPOCH.plus(count, unit.toChronoUnit());
    return new Values.Logical(
        (type.equals(ZONED) ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC)).toString(),
        count);
  }
}
