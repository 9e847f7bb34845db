package dev.bellows.cache;

import dev.bellows.interop.Shim;
import dev.bellows.pages.PlainValues;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.columnar.ColumnBuilder;
import org.apache.spark.sql.execution.columnar.ColumnStats;
import org.apache.spark.sql.execution.columnar.IntColumnStats;
import org.apache.spark.sql.execution.columnar.LongColumnStats;
import org.apache.spark.sql.execution.columnar.StringColumnStats;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * One column of a cached batch. Spark's own builder boxes and hashes each value for every scheme of
 * compression that it might use; this one chooses once it has them all.
 */
final class CachedColumn implements ColumnBuilder {
  private final ColumnStats stats;
  private final PlainValues nullRows = new PlainValues();
  private final PlainValues values = new PlainValues();

  private CachedColumn(ColumnStats stats) {
    this.stats = stats;
  }

  static Optional<ColumnBuilder> of(DataType type) {
    if (type instanceof IntegerType || type instanceof DateType) {
      return Optional.of(new CachedColumn(new IntColumnStats()));
    }
    if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType) {
      return Optional.of(new CachedColumn(new LongColumnStats()));
    }
    return type instanceof StringType text
        ? Optional.of(new CachedColumn(Shim.stringStats(text)))
        : Optional.empty();
  }

  @Override
  public void initialize(int rows, String name, boolean compress) {}

  @Override
  public void appendFrom(InternalRow row, int position) {
    if (row.isNullAt(position)) {
      nullRows.add(Integer.BYTES, (long) nullRows.count() + values.count());
      stats.gatherNullStats();
    } else if (stats instanceof IntColumnStats bounds) {
      int value = row.getInt(position);
      values.add(Integer.BYTES, value);
      bounds.gatherValueStats(value);
    } else if (stats instanceof LongColumnStats bounds) {
      long value = row.getLong(position);
      values.add(Long.BYTES, value);
      bounds.gatherValueStats(value);
    } else {
      UTF8String value = row.getUTF8String(position);
      long at = values.addText(value.numBytes());
      value.writeToMemory(values.array(), Platform.BYTE_ARRAY_OFFSET + at);
      ((StringColumnStats) stats).gatherValueStats(value, Integer.BYTES + value.numBytes());
    }
  }

  @Override
  public ColumnStats columnStats() {
    return stats;
  }

  @Override
  public ByteBuffer build() {
    Scheme scheme =
        stats instanceof StringColumnStats ? Scheme.forText(values) : Scheme.forNumbers(values);
    ByteBuffer column =
        ByteBuffer.allocate(Math.toIntExact(2L * Integer.BYTES + nullRows.size() + scheme.bytes()))
            .order(ByteOrder.nativeOrder())
            .putInt(nullRows.count())
            .put(nullRows.array(), 0, nullRows.size())
            .putInt(scheme.id());
    scheme.writer().accept(column);
    return column.rewind();
  }
}
