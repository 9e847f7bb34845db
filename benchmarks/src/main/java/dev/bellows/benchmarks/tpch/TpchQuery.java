package dev.bellows.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the 22 queries, in the wording of Spark's own tests. */
public record TpchQuery(int number) {
  private static final int COUNT = 22;
  private static final BigDecimal Q11_FRACTION = new BigDecimal("0.0001000000");
  private static final Pattern FINAL_LIMIT = Pattern.compile("\\blimit \\d+\\s*\\z");

  public TpchQuery {
    if (number < 1 || number > COUNT) {
      throw new IllegalArgumentException("TPC-H has queries 1 to " + COUNT + ", not " + number);
    }
  }

  public static List<TpchQuery> all() {
    return IntStream.rangeClosed(1, COUNT).mapToObj(TpchQuery::new).toList();
  }

  public String name() {
    return "q" + number;
  }

  public String sql(double scale) {
    if (number != 11) {
      return text();
    }
    // TPC-H divides this fraction by the scale; undivided, it selects nothing above scale 1.
    BigDecimal fraction = Q11_FRACTION.divide(BigDecimal.valueOf(scale), RoundingMode.HALF_UP);
    return text().replace(Q11_FRACTION.toPlainString(), fraction.toPlainString());
  }

  public boolean hasLimit() {
    return FINAL_LIMIT.matcher(text()).find();
  }

  public String sqlWithoutLimit(double scale) {
    return FINAL_LIMIT.matcher(sql(scale)).replaceFirst("");
  }

  /** The positions, from 0, of the result columns that ORDER BY names. */
  public List<Integer> sortColumns() {
    return switch (number) {
      case 6, 14, 17, 19 -> List.of();
      case 4, 8, 12, 15, 20, 22 -> List.of(0);
      case 5, 11 -> List.of(1);
      case 10 -> List.of(2);
      case 1, 9 -> List.of(0, 1);
      case 13, 21 -> List.of(1, 0);
      case 3 -> List.of(1, 2);
      case 18 -> List.of(4, 3);
      case 7 -> List.of(0, 1, 2);
      case 2 -> List.of(0, 2, 1, 3);
      case 16 -> List.of(3, 0, 1, 2);
      default -> throw new AssertionError(number);
    };
  }

  private String text() {
    try {
      return Resources.toString(
          Resources.getResource(TpchQuery.class, "/tpch/" + name() + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
