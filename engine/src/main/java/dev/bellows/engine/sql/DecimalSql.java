package dev.bellows.engine.sql;

import static dev.bellows.engine.plan.ValueType.Decimal.MAX_LONG_PRECISION;
import static dev.bellows.engine.plan.ValueType.Decimal.MAX_PRECISION;

import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.ValueType.Decimal;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Exact decimal arithmetic, where DuckDB's own would overflow early or go through a double. */
final class DecimalSql {
  /** Beyond this scale, 64 bits leave too few integer digits to be worth a try. */
  private static final int MAX_NARROW_SCALE = 8;

  /** Up to this scale, multiplying the point away leaves room for 26 integer digits. */
  private static final int MAX_SHIFTED_SCALE = 6;

  private final Tactic tactic;

  DecimalSql(Tactic tactic) {
    this.tactic = tactic;
  }

  /** {@code add} or {@code subtract}. */
  Sql sum(String function, Sql left, Sql right, Decimal result) {
    Decimal a = typeOf(left);
    Decimal b = typeOf(right);
    int scale = Math.max(a.scale(), b.scale());
    Decimal exact = capped(Math.max(a.integerDigits(), b.integerDigits()) + 1 + scale, scale);
    String call = function + "(" + cast(left, exact) + ", " + cast(right, exact) + ")";
    // At 38 digits DuckDB checks for overflow itself; below that the sum always fits.
    return cast(new Sql(call, exact), result);
  }

  Sql product(Sql left, Sql right, Decimal result) {
    Decimal a = typeOf(left);
    Decimal b = typeOf(right);
    Decimal exact = capped(a.precision() + b.precision(), a.scale() + b.scale());
    String first = left.text();
    if (exact.precision() > MAX_LONG_PRECISION && !staysNarrow(exact)) {
      // One operand past 18 digits makes DuckDB multiply in 128 bits.
      int digits = Math.max(a.precision(), MAX_LONG_PRECISION + 1);
      first = Sql.cast(first, new Decimal(digits, a.scale())).text();
    }
    return cast(new Sql("multiply(" + first + ", " + right + ")", exact), result);
  }

  /** Divides the unscaled integers to one more digit than is kept, and rounds that digit away. */
  Sql quotient(Sql left, Sql right, Decimal result) {
    int shift = result.scale() + 1 - typeOf(left).scale() + typeOf(right).scale();
    if (fitsLong(typeOf(left), shift)
        && fitsLong(typeOf(right), -shift)
        && result.precision() < MAX_LONG_PRECISION) {
      return longQuotient(left, right, shift, result);
    }
    String dividend = timesPowerOfTen(unscaled(left), shift);
    String divisor = timesPowerOfTen(unscaled(right), -shift);
    String tenfold = "divide(" + dividend + ", " + divisor + ")";
    String rounded = "CAST(round(" + tenfold + ", -1) // 10 AS HUGEINT)";
    return fromUnscaled(rounded, result);
  }

  /** The same in 64 bits, which is many times as fast. */
  private static Sql longQuotient(Sql left, Sql right, int shift, Decimal result) {
    String tenfold = "divide(" + shiftedLong(left, shift) + ", " + shiftedLong(right, -shift) + ")";
    Sql digits = Sql.cast("round(" + tenfold + ", -1) // 10", new Decimal(MAX_LONG_PRECISION, 0));
    return Sql.cast(
        "multiply(" + digits + ", " + powerOfTen(-result.scale(), MAX_LONG_PRECISION) + ")",
        result);
  }

  private static boolean fitsLong(Decimal type, int shift) {
    return type.precision() + Math.max(type.scale(), shift) <= MAX_LONG_PRECISION;
  }

  private static String shiftedLong(Sql value, int shift) {
    int scale = typeOf(value).scale();
    Sql narrow = Sql.cast(value.text(), new Decimal(MAX_LONG_PRECISION, scale));
    return "multiply(CAST(multiply(%s, %s) AS BIGINT), CAST(%s AS BIGINT))"
        .formatted(
            narrow, powerOfTen(scale, MAX_LONG_PRECISION), BigInteger.TEN.pow(Math.max(0, shift)));
  }

  /** Rounds half up, and fails where the value does not fit. */
  Sql cast(Sql value, Decimal target) {
    Decimal source = typeOf(value);
    if (source.scale() == target.scale()
        && source.precision() <= target.precision()
        && staysNarrow(target)) {
      return new Sql(value.text(), target);
    }
    return Sql.cast(value.text(), target);
  }

  /** The digits of a decimal that has at most 18. */
  static String unscaledAsLong(Sql value) {
    return fitsLong(typeOf(value), 0)
        ? shiftedLong(value, 0)
        : "CAST(" + unscaled(value) + " AS BIGINT)";
  }

  /** The digits of a decimal, as a 128-bit integer. */
  private static String unscaled(Sql value) {
    Decimal type = typeOf(value);
    if (type.precision() + type.scale() > MAX_PRECISION && type.scale() > MAX_SHIFTED_SCALE) {
      return "CAST(replace(CAST(" + value + " AS VARCHAR), '.', '') AS HUGEINT)";
    }
    String wide = Sql.cast(value.text(), new Decimal(MAX_PRECISION, type.scale())).text();
    return "CAST(multiply("
        + wide
        + ", "
        + powerOfTen(type.scale(), MAX_PRECISION)
        + ") AS HUGEINT)";
  }

  /** Multiplying by 0.0...1 leaves the digits as they are and moves only the point. */
  static Sql fromUnscaled(String integer, Decimal result) {
    String digits = Sql.cast(integer, new Decimal(result.precision(), 0)).text();
    if (result.scale() == 0) {
      return new Sql(digits, result);
    }
    return Sql.cast(
        "multiply(" + digits + ", " + powerOfTen(-result.scale(), MAX_PRECISION) + ")", result);
  }

  private boolean staysNarrow(Decimal type) {
    return tactic == Tactic.OPTIMISTIC && type.scale() <= MAX_NARROW_SCALE;
  }

  private static String timesPowerOfTen(String integer, int exponent) {
    return exponent <= 0
        ? integer
        : "multiply(" + integer + ", CAST('" + BigInteger.TEN.pow(exponent) + "' AS HUGEINT))";
  }

  private static String powerOfTen(int exponent, int precision) {
    String digits = BigDecimal.ONE.scaleByPowerOfTen(exponent).toPlainString();
    return Sql.cast("'" + digits + "'", new Decimal(precision, Math.max(0, -exponent))).text();
  }

  private static Decimal capped(int precision, int scale) {
    return new Decimal(Math.min(precision, MAX_PRECISION), scale);
  }

  private static Decimal typeOf(Sql value) {
    return (Decimal) value.type();
  }
}
