package dev.bellows.conformance.differential;

import static dev.bellows.conformance.differential.Relation.concat;
import static dev.bellows.conformance.differential.Relation.list;

import dev.bellows.conformance.Sessions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A generated query and the settings that it runs under. */
record Query(Shape shape, String sql, Map<String, String> settings) {
  static final Map<String, String> ONE_TASK =
      Map.of("spark.sql.files.minPartitionNum", "1", "spark.sql.files.openCostInBytes", "0");

  enum Shape {
    /** Expressions over one table in one task: every value is needed, and one error is first. */
    EXPRESSIONS,
    /** Operators on top of each other. Which rows are computed, and when, depends on the plan. */
    PLAN
  }

  static Query generate(Shape shape, List<Table> tables, Choices choices) {
    Map<String, String> settings = settings(choices);
    int first = choices.below(tables.size());
    if (shape == Shape.EXPRESSIONS) {
      settings.putAll(ONE_TASK);
      return new Query(shape, expressions(tables.get(first), choices.branch()), settings);
    }
    Relation rows = Relation.of(tables.get(first));
    for (int step = 1; step < tables.size(); step++) {
      rows = step(rows, tables.get((first + step) % tables.size()), choices.branch());
    }
    return new Query(shape, result(rows, choices.branch()), settings);
  }

  static Map<String, String> settings(Choices choices) {
    Map<String, String> settings = new TreeMap<>(Sessions.EAGER);
    settings.put("spark.sql.ansi.enabled", choices.branch().of("false", "true"));
    settings.put("spark.sql.shuffle.partitions", choices.branch().of("2", "3"));
    settings.put(
        "spark.sql.session.timeZone",
        choices
            .branch()
            .of(
                "UTC",
                "UTC",
                "America/Los_Angeles",
                "America/Sao_Paulo",
                "Pacific/Apia",
                "+05:45"));
    if (choices.branch().percent(30)) {
      settings.put("spark.sql.adaptive.enabled", "false");
    }
    if (choices.branch().percent(35)) {
      settings.put("spark.sql.autoBroadcastJoinThreshold", "-1");
    }
    if (choices.branch().percent(8)) {
      settings.put("spark.sql.decimalOperations.allowPrecisionLoss", "false");
    }
    return settings;
  }

  private static String expressions(Table table, Choices choices) {
    Expressions over = new Expressions(table.columns());
    String columns = list(choices.atLeastOne(7, each -> over.any(1 + each.below(3), each)));
    Choices filter = choices.branch();
    // With few rows, more queries get past the values that fail.
    String few = filter.percent(35) ? " WHERE " + table.id() + " % 6 = " + filter.below(6) : "";
    return "SELECT %s, %s FROM %s%s".formatted(table.id(), columns, table.name(), few);
  }

  private static Relation step(Relation rows, Table unused, Choices choices) {
    if (!choices.percent(80)) {
      return rows;
    } else if (!choices.percent(42)) {
      return new UnarySteps(rows, choices.branch()).any();
    }
    Choices inner = choices.branch();
    Relation other = Relation.of(unused);
    return new BinarySteps(
            rows, inner.percent(30) ? new UnarySteps(other, inner).any() : other, choices.branch())
        .any();
  }

  private static String result(Relation rows, Choices choices) {
    List<Column> columns =
        concat(rows.shown(), choices.some(2, each -> each.column(rows.columns())));
    Choices order = choices.branch();
    return "SELECT %s FROM %s%s"
        .formatted(
            list(columns), rows, order.percent(20) ? " " + Orders.total(columns, order) : "");
  }
}
