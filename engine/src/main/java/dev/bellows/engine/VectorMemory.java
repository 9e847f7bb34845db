package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The memory of a flat vector in DuckDB's layout. */
interface VectorMemory {
  ByteBuffer data(long bytes);

  /** Null if no row is. */
  @Nullable ByteBuffer validity(int rows);

  ByteBuffer writableValidity(int rows);

  VectorMemory field(int position);

  /** Those of all lists in this vector. */
  VectorMemory elements();

  int elementCount();

  /** The elements' memory may move. */
  void setElementCount(int count);

  /** The address of room for long strings, which lives as long as the vector. */
  long allocate(int bytes);

  /** The bytes of a row. */
  static int width(ValueType type) {
    if (type instanceof ValueType.Nested) {
      return type instanceof ValueType.Struct ? 0 : 2 * Long.BYTES;
    }
    if (type instanceof ValueType.Decimal decimal) {
      return decimal.precision() <= ValueType.Decimal.MAX_LONG_PRECISION
          ? Long.BYTES
          : 2 * Long.BYTES;
    }
    return switch ((ValueType.Simple) type) {
      case BOOLEAN, INT8 -> Byte.BYTES;
      case INT16 -> Short.BYTES;
      case INT32, FLOAT, DATE -> Integer.BYTES;
      case INT64, DOUBLE, TIMESTAMP -> Long.BYTES;
      case STRING, BINARY -> 2 * Long.BYTES;
    };
  }
}
