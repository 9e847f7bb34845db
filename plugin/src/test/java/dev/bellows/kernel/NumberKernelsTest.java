package dev.bellows.kernel;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import dev.bellows.values.Samples;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.types.Decimal;
import org.junit.jupiter.api.Test;

class NumberKernelsTest {
  private static final int ROWS = Integer.getInteger("bellows.cases", 4000);

  private static final String COLUMNS =
      "d DOUBLE, e DOUBLE, f FLOAT, i INT, l BIGINT, k BIGINT, m DECIMAL(18,4), w DECIMAL(38,9),"
          + " s STRING";

  private final Samples samples = new Samples();

  @Test
  void rounding() {
    check(
        true,
        """
        round(d)
        round(d, 2)
        round(d, -2)
        round(f, 3)
        bround(d, 1)
        bround(d, 6)
        round(i, -1)
        round(l, -3)
        round(m, -1)
        bround(m, 3)
        bround(w, 8)
        floor(d)
        ceil(d)
        floor(l)
        ceil(m)
        floor(w, 2)
        ceil(m, -2)
        """);
  }

  @Test
  void arithmetic() {
    check(
        false,
        """
        try_add(l, k)
        try_subtract(l, k)
        try_multiply(i, 70000)
        try_multiply(l, k)
        try_add(CAST(m AS DECIMAL(38,4)), 0.5)
        pmod(l, k)
        m % 0.35
        d % e
        """);
  }

  @Test
  void castsOfNumbers() {
    check(
        true,
        """
        try_cast(l AS INT)
        try_cast(i AS DECIMAL(9,2))
        try_cast(m AS DECIMAL(10,2))
        try_cast(w AS SMALLINT)
        try_cast(d AS INT)
        CAST(f AS BIGINT)
        CAST(d AS DECIMAL(12,2))
        CAST(f AS DECIMAL(20,4))
        CAST(d AS FLOAT)
        CAST(m AS FLOAT)
        CAST(d AS STRING)
        """);
    check(false, "CAST(m AS STRING)\nCAST(w AS STRING)\nCAST(f AS STRING)");
  }

  @Test
  void castsOfTextInEachMode() {
    for (String type :
        "INT BIGINT DOUBLE FLOAT DECIMAL(9,2) DECIMAL(38,18) BOOLEAN".split(" ", -1)) {
      check(false, "CAST(s AS %1$s)\ntry_cast(s AS %1$s)".formatted(type));
      check(true, "CAST(s AS %s)".formatted(type));
    }
  }

  @Test
  void functionsWhoseLastDigitsDependOnTheLibrary() {
    for (String name : "exp expm1 cbrt sin tan sinh tanh ln log10 log2 log1p".split(" ", -1)) {
      check(true, name + "(d)");
    }
    check(true, "pow(d, e)\nlog(d, e)\natan2(d, e)\nhypot(d, e)");
  }

  private void check(boolean ansi, String calls) {
    calls
        .lines()
        .forEach(
            call ->
                assertThatKernel(call, COLUMNS)
                    .with("spark.sql.ansi.enabled", ansi)
                    .over(ROWS, random -> row())
                    .takesAtLeast(0.04));
  }

  private Object[] row() {
    BigInteger wide = BigInteger.valueOf(samples.integer()).shiftLeft(samples.oneOf(0, 0, 0, 30));
    return new Object[] {
      samples.real(),
      samples.real() / samples.oneOf(1, 1000),
      (float) samples.real(),
      (int) (samples.integer() >> samples.oneOf(0, 32)),
      samples.integer(),
      samples.integer(),
      Decimal.apply(samples.integer() / samples.oneOf(50, 5000) * 5, 18, 4),
      Decimal.apply(new BigDecimal(wide, 9), 38, 9),
      samples.damaged(samples.below(4) > 0 ? samples.number() : word())
    };
  }

  private String word() {
    return samples.oneOf(
        "true", "FALSE", "y", "No", "t", "0", "on", "NaN", "-inf", "0x1p3", "1d", "N/A", "null",
        "");
  }
}
