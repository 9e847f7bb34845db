package dev.bellows.aggregate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads and writes the engine's vectors, also in the objects that Spark's aggregates hold. */
final class Vectors {
  private Vectors() {}

  /** The fields of a struct, or any other vector alone. */
  static CallbackVector[] fields(CallbackVector vector) {
    return vector.type() instanceof ValueType.Struct struct
        ? IntStream.range(0, struct.parts().size())
            .mapToObj(vector::field)
            .toArray(CallbackVector[]::new)
        : new CallbackVector[] {vector};
  }

  /** Where the elements of a row's list start. */
  static int first(CallbackVector lists, int row) {
    return (int) lists.bits(row);
  }

  static int end(CallbackVector lists, int row) {
    return (int) (lists.bits(row) + lists.upperBits(row));
  }

  static boolean isBytes(ValueType type) {
    return type == Simple.STRING || type == Simple.BINARY;
  }

  static boolean isWideDecimal(ValueType type) {
    return type instanceof ValueType.Decimal decimal
        && decimal.precision() > ValueType.Decimal.MAX_LONG_PRECISION;
  }

  /** Of text or binary, with no copy. */
  static UTF8String bytes(CallbackVector vector, int row) {
    return UTF8String.fromAddress(null, vector.address(row), vector.length(row));
  }

  static double toDouble(long bits, ValueType type) {
    if (type == Simple.DOUBLE) {
      return Double.longBitsToDouble(bits);
    } else if (type == Simple.FLOAT) {
      return Float.intBitsToFloat((int) bits);
    }
    return type instanceof ValueType.Decimal ? ((Decimal) boxed(bits, type)).toDouble() : bits;
  }

  /** Of a value that is neither null, binary nor nested. Text is not copied. */
  static Object get(CallbackVector vector, int row) {
    ValueType type = vector.type();
    if (type == Simple.STRING) {
      return bytes(vector, row);
    }
    return type instanceof ValueType.Decimal decimal && isWideDecimal(type)
        ? Types.wideDecimal(
            vector.upperBits(row), vector.bits(row), decimal.precision(), decimal.scale())
        : boxed(vector.bits(row), type);
  }

  /** Of a value that fits in 64 bits. */
  static Object boxed(long bits, ValueType type) {
    if (type instanceof ValueType.Decimal decimal) {
      return Decimal.createUnsafe(bits, decimal.precision(), decimal.scale());
    }
    return switch ((Simple) type) {
      case BOOLEAN -> bits != 0;
      case INT8 -> (byte) bits;
      case INT16 -> (short) bits;
      case INT32, DATE -> (int) bits;
      case INT64, TIMESTAMP -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case STRING, BINARY -> throw new IllegalArgumentException(type + " is not a number");
    };
  }

  /** Takes what {@link #get} gives, or an array of it. A decimal must have the vector's scale. */
  static void set(CallbackVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (value instanceof UTF8String text) {
      vector.setBytes(row, text.getBytes(), 0, text.numBytes());
    } else if (value instanceof Decimal decimal) {
      setDecimal(vector, row, decimal);
    } else if (value instanceof ArrayData array) {
      Object[] elements = array.array();
      int first = vector.addElements(row, elements.length);
      for (int i = 0; i < elements.length; i++) {
        set(vector.elements(), first + i, elements[i]);
      }
    } else if (value instanceof Boolean truth) {
      vector.setBits(row, truth ? 1 : 0);
    } else if (value instanceof Double || value instanceof Float) {
      setNumber(vector, row, ((Number) value).doubleValue());
    } else {
      vector.setBits(row, ((Number) value).longValue());
    }
  }

  /** One number, or a list of them if the vector holds lists. None is null. */
  static void setNumbers(CallbackVector vector, int row, double[] numbers) {
    if (numbers.length == 0) {
      vector.setNull(row);
    } else if (vector.type() instanceof ValueType.ListOf) {
      int first = vector.addElements(row, numbers.length);
      for (int i = 0; i < numbers.length; i++) {
        setNumber(vector.elements(), first + i, numbers[i]);
      }
    } else {
      setNumber(vector, row, numbers[0]);
    }
  }

  /** Converts it as Spark's percentiles do. */
  private static void setNumber(CallbackVector vector, int row, double number) {
    ValueType type = vector.type();
    if (type == Simple.DOUBLE) {
      vector.setBits(row, Double.doubleToLongBits(number));
    } else if (type == Simple.FLOAT) {
      vector.setBits(row, Float.floatToIntBits((float) number));
    } else if (type instanceof ValueType.Decimal wanted) {
      Decimal decimal = Decimal.apply(number);
      if (!decimal.changePrecision(wanted.precision(), wanted.scale())) {
        throw new ArithmeticException(number + " does not fit " + wanted);
      }
      setDecimal(vector, row, decimal);
    } else {
      vector.setBits(
          row, type == Simple.INT64 || type == Simple.TIMESTAMP ? (long) number : (int) number);
    }
  }

  private static void setDecimal(CallbackVector vector, int row, Decimal decimal) {
    if (isWideDecimal(vector.type())) {
      BigInteger unscaled = decimal.toJavaBigDecimal().unscaledValue();
      vector.setBits(row, unscaled.longValue());
      vector.setUpperBits(row, unscaled.shiftRight(Long.SIZE).longValue());
    } else {
      vector.setBits(row, decimal.toUnscaledLong());
    }
  }
}
