package dev.bellows.conformance.differential;

import dev.bellows.settings.Switch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the kinds of query that the optimizer rewrites, over {@link RuleTables}. */
record RuleQueries(Choices choices) {
  private static final String PREFIX = "spark.bellows.optimizer.";

  Query query(int index, String store) {
    List<Supplier<String>> kinds =
        List.of(
            this::joins,
            this::union,
            this::innerJoins,
            this::cte,
            this::joins,
            this::totals,
            this::cte,
            this::lookUp);
    return new Query(Query.Shape.PLAN, kinds.get(index % kinds.size()).get(), settings(store));
  }

  private Map<String, String> settings(String store) {
    Map<String, String> settings = new TreeMap<>();
    for (Switch rule : Switch.values()) {
      settings.put(rule.key(), String.valueOf(choices.percent(80)));
    }
    settings.put(PREFIX + "minRows", "0");
    settings.put(PREFIX + "adaptiveAggregation.minRows", "10");
    settings.put(PREFIX + "adaptiveAggregation.ratio", choices.of("0", "0.9"));
    settings.put(
        PREFIX + "executionPolicy",
        choices.of("prioritize-utilization", "prioritize-utilization", "phased", "all-at-once"));
    settings.put(PREFIX + "materialization.location", choices.percent(35) ? store : "");
    settings.put("spark.bellows.fallback", choices.of("auto", "auto", "query", "operator"));
    settings.put("spark.sql.ansi.enabled", choices.of("true", "false"));
    settings.put("spark.sql.adaptive.enabled", String.valueOf(choices.percent(85)));
    settings.put("spark.sql.autoBroadcastJoinThreshold", choices.of("-1", "-1", "3k", "10m"));
    settings.put("spark.sql.shuffle.partitions", "3");
    return settings;
  }

  private String joins() {
    return chain(
        () ->
            choices.of(
                "INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"));
  }

  private String innerJoins() {
    return chain(() -> "INNER");
  }

  private String chain(Supplier<String> types) {
    List<String> tables = new ArrayList<>(RuleTables.NAMES);
    Collections.shuffle(tables, new Random(choices.below(1000)));
    List<String> visible = new ArrayList<>(List.of("t0"));
    StringBuilder from = new StringBuilder(input(tables.get(0)) + " t0");
    int count = 2 + choices.below(4);
    for (int i = 1; i < count; i++) {
      String type = types.get();
      String alias = "t" + i;
      from.append(
          "\n%s JOIN %s %s ON %s"
              .formatted(type, input(tables.get(i)), alias, link(choices.of(visible), alias)));
      if (!type.startsWith("LEFT ")) {
        visible.add(alias);
      }
    }
    String columns =
        visible.stream()
            .map(table -> "%1$s.k, %1$s.s, %1$s.d".formatted(table))
            .collect(Collectors.joining(", "));
    // The engine lacks this aggregate, so with one level of fallback all of the query stays on
    // Spark.
    String onSpark = choices.percent(40) ? ", avg(make_dt_interval(0, 0, int(t0.j % 100)))" : "";
    return "SELECT t0.p, count(*), sum(bigint(hash(%s)))%s FROM %s GROUP BY 1"
        .formatted(columns, onSpark, from);
  }

  private String link(String left, String right) {
    String equal =
        choices.of(
            "%1$s.k = %2$s.k",
            "%1$s.k = %2$s.k",
            "%1$s.j = %2$s.k",
            "%1$s.k = %2$s.j",
            "%1$s.s = %2$s.s",
            "%1$s.d = %2$s.d",
            "%1$s.k = %2$s.k AND %1$s.p = %2$s.p",
            "%1$s.s <=> %2$s.s",
            "%1$s.k + 1 = %2$s.k");
    return (equal + (choices.percent(20) ? " AND %1$s.v <= %2$s.v" : "")).formatted(left, right);
  }

  /** It has the columns of a table. */
  private String input(String table) {
    String rows =
        choices.percent(65) ? "(SELECT * FROM %s WHERE %s)".formatted(table, filter()) : table;
    return choices.percent(70)
        ? rows
        : choices
            .of(
                "(SELECT k, min(j) j, max(s) s, int(count(*)) v, max(d) d, min(p) p FROM %s GROUP BY k)",
                "(SELECT k, min(j) j, max(s) s, min(v) v, max(d) d, min(p) p FROM %s GROUP BY k HAVING sum(v) > 6)",
                "(SELECT k, j, s, int(count(*) OVER (PARTITION BY j)) v, d, p FROM %s)",
                "(SELECT k, j, s, v, d, p FROM %1$s UNION ALL SELECT j, k, s, v, d, p FROM %1$s WHERE v = 1)",
                "(SELECT * FROM %s ORDER BY ALL LIMIT 25)")
            .formatted(rows);
  }

  private String filter() {
    String test =
        choices.of(
            "v = 1",
            "j < 9",
            "k < 200",
            "v > 2",
            "v <> 0",
            "v IS NULL",
            "j < 30",
            "j > 100",
            "p = 2",
            "p < 3",
            "k BETWEEN 5 AND 60",
            "s LIKE 's1%'",
            "d > 900",
            "j IN (1, 2, 3, 44)",
            "k IS NOT NULL",
            "v > 0 AND 8 / v > 2");
    return choices.percent(20)
        ? "(%s) %s (%s)".formatted(test, choices.of("AND", "OR"), filter())
        : test;
  }

  private String aggregate(String source, String keys) {
    String call =
        choices.of(
            "sum(d)",
            "sum(v)",
            "avg(d)",
            "count(*)",
            "count(v)",
            "max(d)",
            "min(j)",
            "count(DISTINCT v)",
            "sum(d) FILTER (WHERE v > 4)",
            "sum(d) / count(*)",
            "sum(j div v)");
    String where =
        call.contains("div") ? " WHERE v > 0" : choices.percent(85) ? " WHERE " + filter() : "";
    return "SELECT %s%s x FROM %s%s%s"
        .formatted(
            keys.isEmpty() ? "" : keys + " g, ",
            "cast(" + call + " AS decimal(30, 6))",
            source,
            where,
            keys.isEmpty()
                ? ""
                : " GROUP BY 1" + (choices.percent(20) ? " HAVING count(*) > 1" : ""));
  }

  private String source() {
    String table = choices.percent(60) ? "r0" : choices.of(RuleTables.NAMES);
    return choices.percent(60)
        ? table
        : "(SELECT a.k, a.j, b.s, a.v, b.d, a.p FROM %s a %s JOIN %s b ON %s)"
            .formatted(
                table,
                choices.of("INNER", "INNER", "LEFT", "RIGHT", "FULL"),
                choices.of(RuleTables.NAMES),
                link("a", "b"));
  }

  private String several(String separator, Supplier<String> part) {
    return Stream.generate(part).limit(2 + choices.below(2)).collect(Collectors.joining(separator));
  }

  private String union() {
    String source = source();
    List<String> keys =
        choices.of(
            List.of(List.of(""), List.of("p"), List.of("k"), List.of("v"), List.of("p", "v", "j")));
    return several("\nUNION ALL ", () -> aggregate(source, choices.of(keys)));
  }

  private String totals() {
    String source = source();
    String totals = several(",\n", () -> "(" + aggregate(source, "") + ")");
    return choices
        .of("SELECT %s", "SELECT * FROM %s", "SELECT k, %s FROM r0 WHERE j < 3")
        .formatted(totals);
  }

  /** There are few bodies, so that a stored one is asked for again. */
  private String cte() {
    String body =
        choices.of(
            "SELECT a.k, a.j, b.s, a.v, b.d, a.p FROM r0 a LEFT JOIN r1 b ON a.j = b.k",
            "SELECT a.k, a.j, b.s, a.v, b.d, a.p FROM r0 a JOIN r2 b ON a.s = b.s",
            "SELECT a.k, a.j, b.s, a.v, b.d, a.p FROM r3 a JOIN r0 b ON a.p = b.j AND b.v = 1",
            "SELECT min(k) k, j, string(count(*)) s, max(v) v, sum(d) d, p FROM r0 GROUP BY j, p",
            "SELECT k, j, s, v, max(d) OVER (PARTITION BY j) d, p FROM r0");
    String readers =
        switch (choices.below(3)) {
          case 0 -> several("\nUNION ALL ", () -> "SELECT k, d FROM c WHERE " + filter());
          case 1 ->
              "SELECT count(*), sum(a.d), max(b.j) FROM (SELECT * FROM c WHERE %s) a %s JOIN (SELECT * FROM c WHERE %s) b ON a.k = b.j"
                  .formatted(filter(), choices.of("INNER", "LEFT", "FULL"), filter());
          default -> "SELECT k, d FROM c WHERE d > (%s)".formatted(aggregate("c", ""));
        };
    return "WITH c AS (%s)\n%s".formatted(body, readers);
  }

  private String lookUp() {
    String test =
        choices.of(
            "k = %d",
            "k IN (%d, 7, NULL)",
            "s = 's%d'",
            "k <=> NULL OR k = %d",
            "k = %d OR s = 's10'",
            "k = %d AND v > 1");
    return "SELECT * FROM %s WHERE %s"
        .formatted(
            choices.percent(50) ? "r0" : choices.of(RuleTables.NAMES),
            test.formatted(choices.below(40)));
  }
}
