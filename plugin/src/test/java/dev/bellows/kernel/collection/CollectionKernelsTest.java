package dev.bellows.kernel.collection;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random arrays, from empty to longer than the kernels search or sort in the simplest way. */
class CollectionKernelsTest {
  private static final int ROWS = Integer.getInteger("rows", 600);

  /** After an error, Spark's builder of maps keeps that row's entries for the next. */
  private static final String DUPLICATES = "spark.sql.mapKeyDedupPolicy";

  private static final double[] FLOATS = {
    0, 1, -1, 1.5, -2.5, 1e30, -1e30, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  @SuppressWarnings("ImmutableEnumChecker")
  enum Element {
    INT("INT", random -> random.nextInt(40) - 20),
    FLOAT("FLOAT", random -> (float) number(random)),
    DOUBLE("DOUBLE", CollectionKernelsTest::number),
    WIDE(
        "DECIMAL(38, 2)",
        random ->
            new BigDecimal(
                BigInteger.valueOf(random.nextInt(9) - 4).shiftLeft(31 * random.nextInt(4) + 1),
                2)),
    STRING("STRING", CollectionKernelsTest::text),
    NESTED(
        "STRUCT<a: ARRAY<DOUBLE>, s: STRING>",
        random ->
            new Object[] {
              orNull(random, list(random, random.nextInt(3), CollectionKernelsTest::number)),
              orNull(random, random.nextBoolean() ? "a" : text(random))
            });

    final String type;
    final Function<Random, Object> draw;

    Element(String type, Function<Random, Object> draw) {
      this.type = type;
      this.draw = draw;
    }
  }

  @ParameterizedTest
  @EnumSource
  void agreeWithSparkOn(Element element) {
    String columns = "a ARRAY<%1$s>, b ARRAY<%1$s>, v %1$s, n INT".formatted(element.type);
    for (String call :
        List.of(
            "sort_array(a)",
            "sort_array(a, false)",
            "array_sort(a)",
            "array_distinct(a)",
            "array_union(a, b)",
            "array_intersect(a, b)",
            "array_except(a, b)",
            "arrays_overlap(a, b)",
            "array_remove(a, v)",
            "array_position(a, v)",
            "array_contains(a, v)",
            "array_min(a)",
            "array_max(a)",
            "slice(a, n, size(b))",
            "array_insert(a, n, v)",
            "map_from_arrays(slice(array_compact(a), 1, 3), slice(array_compact(a), 1, 3))")) {
      assertThatKernel(call, columns)
          .with(DUPLICATES, "LAST_WIN")
          .over(
              ROWS,
              random ->
                  new Object[] {
                    list(random, length(random), element.draw),
                    list(random, length(random), element.draw),
                    orNull(random, element.draw.apply(random)),
                    random.nextInt(11) - 5
                  })
          .takesAtLeast(0.2);
    }
  }

  @Test
  void sequenceAgreesNearTheEndsOfItsType() {
    long[] ends = {0, 100, Long.MAX_VALUE - 4, Long.MIN_VALUE + 4};
    assertThatKernel("sequence(a, b, step)", "a BIGINT, b BIGINT, step BIGINT")
        .over(
            10 * ROWS,
            random -> {
              long end = ends[random.nextInt(ends.length)];
              return new Object[] {
                end + random.nextInt(9) - 4,
                (random.nextInt(9) == 0 ? ~end : end) + random.nextInt(9) - 4,
                random.nextInt(9) == 0 ? ends[2] * random.nextInt(-1, 2) : random.nextInt(7) - 3L
              };
            })
        .takesAtLeast(0.3);
  }

  @Test
  void textIsSplitAndJoinedAsBySpark() {
    for (String call : List.of("str_to_map(s, 'a', 'é')", "str_to_map(s, 'aa', 'aé')")) {
      assertThatKernel(call, "s STRING")
          .with(DUPLICATES, "LAST_WIN")
          .over(5 * ROWS, random -> new Object[] {text(random) + text(random)})
          .takesAtLeast(0.3);
    }
    for (String call : List.of("array_join(a, s)", "array_join(a, ',', s)")) {
      assertThatKernel(call, "a ARRAY<STRING>, s STRING")
          .over(
              5 * ROWS,
              random ->
                  new Object[] {list(random, length(random), Element.STRING.draw), text(random)})
          .takesAtLeast(1);
    }
  }

  private static int length(Random random) {
    return random.nextInt(random.nextInt(4) == 0 ? 40 : 6);
  }

  private static List<Object> list(Random random, int length, Function<Random, Object> draw) {
    List<Object> list = new ArrayList<>();
    while (list.size() < length) {
      list.add(orNull(random, draw.apply(random)));
    }
    return list;
  }

  private static Object orNull(Random random, Object value) {
    return random.nextInt(12) == 0 ? null : value;
  }

  private static double number(Random random) {
    int choice = random.nextInt(60);
    return choice == 0 ? Double.NaN : choice == 1 ? -0.0 : FLOATS[choice % FLOATS.length];
  }

  /** Many share their first words, and some are too long to be inlined. */
  private static String text(Random random) {
    StringBuilder text =
        new StringBuilder(List.of("", "0123", "0123456789").get(random.nextInt(3)));
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(List.of("a", "é", "\0").get(random.nextInt(3)));
    }
    return text.toString();
  }
}
