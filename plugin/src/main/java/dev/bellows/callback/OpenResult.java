package dev.bellows.callback;

import dev.bellows.columnar.Layout;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Utf8;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Writes Spark's values into one of the engine's vectors, at any depth of nesting. It takes the
 * rows in order, and holds none of them.
 */
final class OpenResult {
  private final CallbackVector vector;
  private final Layout layout;
  private final OpenResult[] parts;

  OpenResult(CallbackVector vector) {
    this.vector = vector;
    layout = Layout.of(vector.type());
    parts =
        IntStream.range(0, vector.type().parts().size())
            .mapToObj(
                i -> new OpenResult(layout == Layout.LIST ? vector.elements() : vector.field(i)))
            .toArray(OpenResult[]::new);
  }

  /** The source is an {@code UnsafeRow} on the heap, or a part of one. */
  void write(SpecializedGetters source, int position, int row) {
    if (source.isNullAt(position)) {
      vector.setNull(row);
      return;
    }
    switch (layout) {
      case BIT -> vector.setBits(row, source.getBoolean(position) ? 1 : 0);
      case BYTE -> vector.setBits(row, source.getByte(position));
      case SHORT -> vector.setBits(row, source.getShort(position));
      // There a float is its bits, and a wide decimal the bytes of an integer.
      case INT -> vector.setBits(row, source.getInt(position));
      case LONG, SMALL_DECIMAL -> vector.setBits(row, source.getLong(position));
      case LARGE_DECIMAL -> writeWide(new BigInteger(source.getBinary(position)), row);
      case VARIABLE -> writeBytes(source.getUTF8String(position), row);
      case STRUCT -> {
        InternalRow struct = source.getStruct(position, parts.length);
        for (int field = 0; field < parts.length; field++) {
          parts[field].write(struct, field, row);
        }
      }
      case LIST -> writeElements(source, position, row);
    }
  }

  private void writeElements(SpecializedGetters source, int position, int row) {
    OpenResult elements = parts[0];
    if (vector.type() instanceof ValueType.MapOf) {
      MapData map = source.getMap(position);
      int first = vector.addElements(row, map.numElements());
      elements.parts[0].writeAll(map.keyArray(), first);
      elements.parts[1].writeAll(map.valueArray(), first);
    } else {
      ArrayData array = source.getArray(position);
      elements.writeAll(array, vector.addElements(row, array.numElements()));
    }
  }

  private void writeAll(ArrayData values, int first) {
    for (int i = 0; i < values.numElements(); i++) {
      write(values, i, first + i);
    }
  }

  private void writeBytes(UTF8String bytes, int row) {
    if (vector.type() == ValueType.Simple.STRING && !Utf8.isValid(bytes)) {
      throw new IllegalArgumentException("a string is not valid UTF-8");
    }
    int from = (int) (bytes.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
    vector.setBytes(row, (byte[]) bytes.getBaseObject(), from, bytes.numBytes());
  }

  private void writeWide(BigInteger unscaled, int row) {
    vector.setBits(row, unscaled.longValue());
    vector.setUpperBits(row, unscaled.shiftRight(Long.SIZE).longValue());
  }
}
