package dev.bellows;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random decimal types and values. {@code -Dbellows.seeds=N} tries more of them. */
class DecimalPropertyTest {
  private record Type(int precision, int scale) {
    static Type random(Random random, int maxPrecision) {
      int precision = 1 + random.nextInt(maxPrecision);
      return new Type(precision, random.nextInt(Math.min(precision, maxPrecision / 2) + 1));
    }

    /** Favours all nines, fives that tie in rounding, and short numbers. */
    BigDecimal value(Random random) {
      int digits = random.nextBoolean() ? precision : 1 + random.nextInt(precision);
      BigInteger bound = BigInteger.TEN.pow(digits);
      BigInteger unscaled =
          switch (random.nextInt(6)) {
            case 0 -> bound.subtract(BigInteger.ONE);
            case 1 -> bound.shiftRight(1);
            case 2 -> BigInteger.valueOf(1L << random.nextInt(4));
            default -> new BigInteger(130, random).mod(bound).max(BigInteger.ONE);
          };
      return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), scale);
    }

    @Override
    public String toString() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("bellows.seeds", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everydayTypesAreExactAndNative(int seed) {
    Random random = new Random(seed * 7919L);
    Type a = Type.random(random, 15);
    Type b = Type.random(random, 15);
    store(a, b, 300, random);
    int scale = random.nextInt(a.scale() + 2);
    Type rounded = new Type(a.precision() - a.scale() + 1 + scale, scale);
    assertThatQuery(
            """
            SELECT a + b, a - b, a * b, a / b, -a, abs(b), a < b, a * b + a, CAST(a AS %s), CAST(a AS DOUBLE),
              CAST(a * b AS DOUBLE), CAST(a AS BIGINT), CAST(CAST(a AS DOUBLE) AS %1$s) FROM numbers"""
                .formatted(rounded))
        .ansi(seed % 2 == 0)
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery("SELECT g, sum(a), avg(b), sum(a * b), max(a - b) FROM numbers GROUP BY g")
        .ansi(seed % 2 == 0)
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyTypesGiveSparksAnswerOrError(int seed) {
    Random random = new Random(seed * 104729L);
    // With few rows, an overflow in one does not send all the others to the replay.
    store(Type.random(random, 38), Type.random(random, 38), 4, random);
    List<String> columns =
        List.of(
            "a + b",
            "a * b",
            "a / b",
            "CAST(a AS " + Type.random(random, 38) + ")",
            "sum(a), avg(b)");
    for (String column : columns) {
      assertThatQuery("SELECT " + column + " FROM numbers")
          .ansi(seed % 2 == 0)
          .onlyIn(STAGED)
          .agrees(outcome -> assertThat(outcome.report().fragments()).isPositive());
    }
  }

  private static void store(Type a, Type b, int count, Random random) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(RowFactory.create(i % 40, i % 17 == 3 ? null : a.value(random), b.value(random)));
    }
    table("numbers", "g INT, a " + a + ", b " + b, rows);
  }
}
