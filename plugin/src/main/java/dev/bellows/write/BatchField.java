package dev.bellows.write;

import com.google.common.collect.ImmutableList;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Layout;
import dev.bellows.columnar.Region;
import dev.bellows.columnar.Types;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.unsafe.Platform;

/**
 * A column of batches, or a field within its structs, and what statistics ask of a range of rows.
 *
 * @param path the place of the column, and then of each field
 */
record BatchField(List<Integer> path, DataType type) {
  /** Empty if the value is anything else. */
  static Optional<BatchField> of(Expression value, List<Attribute> columns) {
    if (value instanceof GetStructField field) {
      return of(field.child(), columns)
          .map(struct -> ImmutableList.<Integer>builder().addAll(struct.path).add(field.ordinal()))
          .map(path -> new BatchField(path.build(), value.dataType()));
    }
    int place =
        value instanceof Attribute column
            ? columns.stream().map(Attribute::exprId).toList().indexOf(column.exprId())
            : -1;
    return place < 0
        ? Optional.empty()
        : Optional.of(new BatchField(List.of(place), value.dataType()));
  }

  /** Whether {@link #markExtremes} knows Spark's order of its values. */
  boolean hasOrder() {
    return Types.isPlain(type);
  }

  /** It is null within a null struct too. */
  int nulls(Batch batch, int from, int to) {
    Column column = in(batch, to);
    return column.nullCount(to) - column.nullCount(from);
  }

  /** Marks the first row with the least value and the first with the greatest, if there is any. */
  void markExtremes(Batch batch, int from, int to, BitSet rows) {
    Column column = in(batch, to);
    int first = from;
    while (first < to && column.isNull(first)) {
      first++;
    }
    if (first == to) {
      return;
    }
    // Rows are ranked by a word. Only those that tie in it with an extreme may need a second look.
    boolean isWhole = column.layout() != Layout.VARIABLE && column.layout() != Layout.LARGE_DECIMAL;
    int readable = column.layout() == Layout.VARIABLE ? column.start(to) : 0;
    int least = first;
    int greatest = first;
    long low = rank(column, first, readable);
    long high = low;
    for (int row = first + 1; row < to; row++) {
      if (column.isNull(row)) {
        continue;
      }
      long rank = rank(column, row, readable);
      if (rank < low
          || (rank == low && !isWhole && compareTied(column, row, least, readable) < 0)) {
        least = row;
        low = rank;
      }
      if (rank > high
          || (rank == high && !isWhole && compareTied(column, row, greatest, readable) > 0)) {
        greatest = row;
        high = rank;
      }
    }
    rows.set(least);
    rows.set(greatest);
  }

  private long rank(Column column, int row, int readable) {
    return switch (column.layout()) {
      case VARIABLE -> word(column, row, 0, readable) ^ Long.MIN_VALUE;
      case LARGE_DECIMAL -> column.upperBits(row);
      case LONG -> {
        long bits = column.data().longAt(row);
        yield type instanceof DoubleType ? rank(Double.longBitsToDouble(bits)) : bits;
      }
      case INT -> {
        int bits = column.data().intAt(row);
        yield type instanceof FloatType ? rank(Float.intBitsToFloat(bits)) : bits;
      }
      default -> column.bits(row);
    };
  }

  /** In Spark the zeros are equal, and so are all NaNs, which are the greatest. */
  private static long rank(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  /** Eight bytes of a value, padded with zeros, with the first as the highest. */
  private static long word(Column column, int row, int offset, int readable) {
    int start = column.start(row) + offset;
    int length = Math.min(Long.BYTES, column.start(row + 1) - start);
    Region data = column.data();
    if (length > 0 && start + Long.BYTES <= readable) {
      long word = Long.reverseBytes(Platform.getLong(data.base(), data.address() + start));
      return word & (-1L << (Long.SIZE - Byte.SIZE * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data.byteAt(start + i) & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return word;
  }

  private static int compareTied(Column column, int one, int other, int readable) {
    if (column.layout() == Layout.LARGE_DECIMAL) {
      return Long.compareUnsigned(column.bits(one), column.bits(other));
    }
    int shared = Math.min(column.length(one), column.length(other));
    for (int done = Long.BYTES; done < shared; done += Long.BYTES) {
      long word = word(column, one, done, readable);
      long otherWord = word(column, other, done, readable);
      if (word != otherWord) {
        return Long.compareUnsigned(word, otherWord);
      }
    }
    return column.length(one) - column.length(other);
  }

  /** With the nulls of the structs around it as its own. */
  private Column in(Batch batch, int rows) {
    Column column = batch.columns().get(path.get(0));
    for (int field : path.subList(1, path.size())) {
      Column struct = column;
      column = struct.children().get(field);
      if (struct.hasNulls()) {
        byte[] valid = new byte[(rows + Long.SIZE) / Long.SIZE * Long.BYTES];
        for (int row = 0; row < rows; row++) {
          if (!struct.isNull(row) && !column.isNull(row)) {
            valid[row >>> 3] |= (byte) (1 << (row & 7));
          }
        }
        column =
            new Column(
                column.layout(),
                true,
                Region.of(valid),
                column.offsets(),
                column.data(),
                column.children());
      }
    }
    return column;
  }
}
