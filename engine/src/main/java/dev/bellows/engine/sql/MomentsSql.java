package dev.bellows.engine.sql;

import dev.bellows.engine.plan.ValueType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moments are the inner states of DuckDB's own aggregates, which it can export and import. It keeps
 * them by Welford's method, so large values with a small spread lose no digits.
 */
enum MomentsSql {
  SECOND("var_pop", "count", "mean", "dsquared"),
  THIRD("skewness", "n", "mean", "m2", "m3"),
  FOURTH("kurtosis_pop", "n", "mean", "m2", "m3", "m4"),
  /** The means in {@code cov_pop} are not exact for equal values, and these are. */
  PAIRED(
      "corr",
      "cov_pop.count",
      "dev_pop_x.mean",
      "dev_pop_y.mean",
      "cov_pop.co_moment",
      "dev_pop_x.dsquared",
      "dev_pop_y.dsquared");

  private static final String PAIRED_TYPE =
      "STRUCT(cov_pop STRUCT(count DOUBLE, meanx DOUBLE, meany DOUBLE, co_moment DOUBLE),"
          + " dev_pop_x %1$s, dev_pop_y %1$s)";
  private static final String PAIRED_VALUE =
      "{'cov_pop': {'count': %1$s, 'meanx': %2$s, 'meany': %3$s, 'co_moment': %4$s},"
          + " 'dev_pop_x': {'count': %1$s, 'mean': %2$s, 'dsquared': %5$s},"
          + " 'dev_pop_y': {'count': %1$s, 'mean': %3$s, 'dsquared': %6$s}}";

  private final String function;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> fields;

  MomentsSql(String function, String... fields) {
    this.function = function;
    this.fields = List.of(fields);
  }

  static String ofValues(ValueType type, List<Sql> values, String clause) {
    MomentsSql kind = of(type);
    // DuckDB's second argument is its x.
    String arguments = kind == PAIRED ? values.get(1) + ", " + values.get(0) : values.get(0).text();
    return kind.read(kind.function + "(" + arguments + ")" + clause + " EXPORT_STATE");
  }

  static String pooled(ValueType type, List<Sql> moments, String clause) {
    MomentsSql kind = of(type);
    List<String> values =
        Stream.concat(
                Stream.of("CAST(" + moments.get(0) + " AS UBIGINT)"),
                moments.stream().skip(1).map(Sql::text))
            .toList();
    String signature = kind == PAIRED ? "['DOUBLE', 'DOUBLE']" : "['DOUBLE']";
    return kind.read(
        "combine_aggr(to_aggregate_state(%s, '%s', %s))%s"
            .formatted(kind.struct(values), kind.function, signature, clause));
  }

  private static MomentsSql of(ValueType type) {
    return Stream.of(values())
        .filter(kind -> kind.fields.size() == type.parts().size())
        .findFirst()
        .orElseThrow();
  }

  /** DuckDB computes an aggregate once, however often a query spells it. */
  private String read(String state) {
    return Sql.struct(
        fields.stream()
            .map(field -> "(CAST(" + state + " AS " + typeName() + "))." + field)
            .toList());
  }

  private String typeName() {
    return this == PAIRED
        ? PAIRED_TYPE.formatted(SECOND.typeName())
        : "STRUCT(" + String.join(" DOUBLE, ", fields) + " DOUBLE)";
  }

  private String struct(List<String> values) {
    if (this == PAIRED) {
      return PAIRED_VALUE.formatted(values.toArray());
    }
    List<String> entries =
        IntStream.range(0, fields.size())
            .mapToObj(i -> "'" + fields.get(i) + "': " + values.get(i))
            .toList();
    return "{" + String.join(", ", entries) + "}";
  }
}
