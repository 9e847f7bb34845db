package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.kernel.cast.CastKernels;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** The conditions under which Spark's form of a function cannot fail, given its arguments. */
final class Failures {
  private Failures() {}

  /** Intervals fail on overflow in every mode. */
  static boolean wrapsOrFits(BinaryArithmetic math) {
    return isLenient(math) || alwaysFits(math);
  }

  /** Of a sum, difference or product. */
  static boolean alwaysFits(BinaryArithmetic math) {
    return math.dataType() instanceof DoubleType
        || math.dataType() instanceof FloatType
        || (math.dataType() instanceof DecimalType type
            && type.precision() < DecimalType.MAX_PRECISION());
  }

  /** Only a divisor of 0 fails, and of -1 with the least dividend. A decimal one may overflow. */
  static boolean dividesSafely(BinaryArithmetic division) {
    return isLenient(division)
        || (division.right() instanceof Literal divisor
            && divisor.value() instanceof Number number
            && number.doubleValue() > 0);
  }

  static boolean castsSafely(Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    if (from.equals(to)
        || from instanceof NullType
        || (to instanceof DateType && CastKernels.changesClock(cast))
        || (to instanceof StringType && Types.isPlain(from) && !(from instanceof BinaryType))) {
      return true;
    }
    boolean lenient = !cast.evalMode().equals(EvalMode.ANSI());
    return (isSimple(from) && isSimple(to))
        ? lenient || Cast.canUpCast(from, to)
        : lenient && from instanceof StringType && Types.isPlain(to);
  }

  private static boolean isLenient(BinaryArithmetic math) {
    return math.evalMode().equals(EvalMode.LEGACY())
        && math.left().dataType() instanceof NumericType;
  }

  private static boolean isSimple(DataType type) {
    return type instanceof NumericType || type instanceof BooleanType || type instanceof StringType;
  }
}
