package dev.bellows.scan;

import static org.apache.parquet.hadoop.metadata.CompressionCodecName.GZIP;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.LZ4_RAW;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.ZSTD;

import com.google.common.collect.Range;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;

/**
 * Finds by the footer the chunks of which Spark and the engine may read other values, though the
 * types fit. It takes only bounds that Spark's reader accepts.
 */
final class StoredValues {
  private static final long MICROS_PER_MILLI = 1000;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The engine has more than Spark. */
  private static final Set<CompressionCodecName> CODECS =
      Set.of(UNCOMPRESSED, SNAPPY, GZIP, ZSTD, LZ4_RAW);

  private final WantedColumns read;
  private final Map<String, String> fileKeys;

  StoredValues(WantedColumns read, Contents file) {
    this.read = read;
    fileKeys = file.parsed().getFileMetaData().getKeyValueMetaData();
  }

  /** Throws if only Spark can read, or refuse, the chunk. */
  void check(Leaf leaf, Chunk chunk) {
    refuseUnless(
        CODECS.contains(chunk.parsed().getCodec()), "the codec", chunk.parsed().getCodec());
    refuseUnless(
        !chunk.parsed().getEncodings().contains(Encoding.BYTE_STREAM_SPLIT),
        "the encoding",
        Encoding.BYTE_STREAM_SPLIT);
    LogicalTypeAnnotation logical = leaf.type().getLogicalTypeAnnotation();
    String outside = "values that may lie outside the range of";
    if (logical instanceof IntLogicalTypeAnnotation integer) {
      // The engine keeps the low bits, and Spark as many as the wanted type has.
      boolean bothTruncate =
          integer.isSigned()
              && leaf.wanted() != null
              && Byte.SIZE * leaf.wanted().defaultSize() == integer.getBitWidth();
      refuseUnless(bothTruncate || !mayBeTruncated(leaf, chunk), outside, leaf.type());
    } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      // Spark's vectorized reader fails on these.
      refuseUnless(
          decimal.getPrecision() > Decimal.MAX_LONG_DIGITS()
              || leaf.type().getPrimitiveTypeName() != PrimitiveTypeName.BINARY,
          "short decimals of varying length in",
          leaf.type());
      BigInteger limit = BigInteger.TEN.pow(decimal.getPrecision());
      refuseUnless(
          isWithin(chunk, Range.open(limit.negate(), limit)).orElse(true), outside, logical);
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      checkCalendar(chunk, RebaseDateTime.lastSwitchJulianDay());
      long days = Long.MAX_VALUE / MICROS_PER_DAY;
      refuseUnless(
          !DataTypes.TimestampNTZType.equals(leaf.wanted())
              || isWithin(chunk, between(-days, days)).orElse(false),
          outside,
          "a timestamp");
    } else if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      boolean millis = timestamp.getUnit() == TimeUnit.MILLIS;
      checkCalendar(chunk, RebaseDateTime.lastSwitchJulianTs() / (millis ? MICROS_PER_MILLI : 1));
      // The engine takes the largest for infinity, where Spark overflows.
      refuseUnless(
          !millis || isWithin(chunk, between(-Long.MAX_VALUE + 1, Long.MAX_VALUE - 1)).orElse(true),
          outside,
          logical);
    }
  }

  /** Whether an integer of 8 or 16 bits may be stored with more, so that its bounds mislead. */
  static boolean mayBeTruncated(Leaf leaf, Chunk chunk) {
    if (!(leaf.type().getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer)
        || integer.getBitWidth() >= Integer.SIZE) {
      return false;
    }
    long count = 1L << integer.getBitWidth();
    long least = integer.isSigned() ? -count / 2 : 0;
    return !isWithin(chunk, between(least, least + count - 1)).orElse(false);
  }

  /** Whether it is of timestamps in UTC whose bounds are far from the ends of a long. */
  static boolean holdsFiniteInstants(Leaf leaf, Chunk chunk) {
    long far = Long.MAX_VALUE / MICROS_PER_MILLI;
    return leaf.type().getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
        && time.isAdjustedToUTC()
        && DataTypes.TimestampType.equals(leaf.wanted())
        && isWithin(chunk, between(-far, far)).orElse(false);
  }

  /** The earliest INT96 value, in microseconds, that Spark takes as it is stored. */
  long earliestInt96() {
    var rebase = DataSourceUtils.int96RebaseSpec(fileKeys::get, read.int96CalendarMode());
    return rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED())
        ? Long.MIN_VALUE
        : RebaseDateTime.lastSwitchJulianTs();
  }

  /** From {@code modern} on, the two calendars are the same. */
  private void checkCalendar(Chunk chunk, long modern) {
    var rebase = DataSourceUtils.datetimeRebaseSpec(fileKeys::get, read.calendarMode());
    if (!rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED())
        && !isWithin(chunk, between(modern, Long.MAX_VALUE)).orElse(false)) {
      throw new UnsupportedPlanException("dates that may be in the legacy calendar");
    }
  }

  /** Empty if the footer does not tell. */
  private static Optional<Boolean> isWithin(Chunk chunk, Range<BigInteger> range) {
    Statistics<?> bounds = chunk.parsed().getStatistics();
    if (!bounds.hasNonNullValue()) {
      return chunk.claimsOnlyNulls() ? Optional.of(true) : Optional.empty();
    }
    return Optional.of(
        range.contains(number(bounds.genericGetMin()))
            && range.contains(number(bounds.genericGetMax())));
  }

  private static BigInteger number(Object bound) {
    return bound instanceof Binary bytes
        ? new BigInteger(bytes.getBytes())
        : BigInteger.valueOf(((Number) bound).longValue());
  }

  private static Range<BigInteger> between(long least, long greatest) {
    return Range.closed(BigInteger.valueOf(least), BigInteger.valueOf(greatest));
  }

  private static void refuseUnless(boolean condition, String what, Object which) {
    if (!condition) {
      throw new UnsupportedPlanException(what + " " + which);
    }
  }
}
