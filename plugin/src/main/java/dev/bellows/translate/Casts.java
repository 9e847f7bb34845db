package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Decimal;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.kernel.cast.CastKernels;
import dev.bellows.kernel.time.Unit;
import dev.bellows.values.Days;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** The casts that the engine does itself. */
final class Casts {
  /** A kernel rounds a double to so many places, and the engine's way through text is slower. */
  private static final int MAX_KERNEL_SCALE = 6;

  /** By Spark's numbers for the fields of an interval. */
  private static final List<Unit> INTERVAL_FIELDS =
      List.of(Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND);

  private Casts() {}

  /** Of a day-time interval to an integer, which counts its last field. */
  static Scalar countUnits(Cast cast, Expressions scope) {
    if (cast.evalMode().equals(EvalMode.TRY())) {
      throw CastKernels.unsupported(cast);
    }
    Unit unit = INTERVAL_FIELDS.get(((DayTimeIntervalType) cast.child().dataType()).endField());
    return Epoch.apply(ScalarFunction.QUOTIENT, scope.translate(cast.child()), unit.micros())
        .cast(Types.of(cast.dataType()));
  }

  static Scalar translate(Cast cast, Expressions scope) {
    if (Arithmetic.isNull(cast)) {
      return Conditions.nullOf(Types.of(cast.dataType()));
    }
    Scalar value = scope.translate(cast.child());
    ValueType from = value.type();
    ValueType to = Types.of(cast.dataType());
    if (cast.child().dataType().equals(cast.dataType())) {
      return value;
    } else if (CastKernels.changesClock(cast)) {
      return inFixedZone(cast, value);
    } else if (cast.child().dataType() instanceof TimestampType && to == Simple.INT64) {
      return Epoch.units(Epoch.micros(value), 0, Days.SECOND);
    } else if (to == Simple.BOOLEAN && cast.child().dataType() instanceof NumericType) {
      Scalar zero = Scalar.of(new Constant(from, BigDecimal.ZERO));
      return Scalar.test(ScalarFunction.NOT, Scalar.test(ScalarFunction.EQUAL, value, zero));
    } else if (from == Simple.BOOLEAN && to.isFloatingPoint()) {
      return value.cast(Simple.INT32).cast(to);
    }
    if (!isExact(from, to) || (cast.evalMode().equals(EvalMode.TRY()) && mayOverflow(cast, to))) {
      throw CastKernels.unsupported(cast);
    }
    boolean narrows =
        from.isInteger()
            && to.isInteger()
            && cast.dataType().defaultSize() < cast.child().dataType().defaultSize();
    return narrows && Arithmetic.wraps(cast.evalMode())
        ? Scalar.call(ScalarFunction.WRAPPING_CAST, to, value)
        : value.cast(to);
  }

  private static Scalar inFixedZone(Cast cast, Scalar value) {
    long offset = Epoch.offset(CastKernels.zoneOf(cast));
    if (value.type() == Simple.DATE) {
      return Epoch.timestamp(Epoch.plus(Epoch.times(Epoch.days(value), Days.DAY), -offset));
    } else if (cast.dataType() instanceof DateType) {
      return Epoch.date(Epoch.units(Epoch.micros(value), offset, Days.DAY));
    }
    long shift = cast.dataType() instanceof TimestampNTZType ? offset : -offset;
    return shift == 0 ? value : Epoch.timestamp(Epoch.plus(Epoch.micros(value), shift));
  }

  private static boolean isExact(ValueType from, ValueType to) {
    if (from.isInteger()) {
      return to.isInteger() || to.isFloatingPoint() || to instanceof Decimal || to == Simple.STRING;
    } else if (from == Simple.DOUBLE && to instanceof Decimal decimal) {
      return decimal.scale() > MAX_KERNEL_SCALE;
    } else if (from instanceof Decimal || from == Simple.DOUBLE) {
      return to.isInteger() || to == Simple.DOUBLE || to instanceof Decimal;
    }
    return (from == Simple.FLOAT && to == Simple.DOUBLE)
        || (from == Simple.BOOLEAN && (to.isInteger() || to == Simple.STRING));
  }

  private static boolean mayOverflow(Cast cast, ValueType to) {
    DataType from = cast.child().dataType();
    return (to.isInteger() || to instanceof Decimal)
        && !(from instanceof BooleanType)
        && !Cast.canUpCast(from, cast.dataType());
  }
}
