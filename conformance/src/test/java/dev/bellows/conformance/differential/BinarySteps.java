package dev.bellows.conformance.differential;

import static dev.bellows.conformance.differential.Relation.concat;
import static dev.bellows.conformance.differential.Relation.list;

import dev.bellows.conformance.differential.Expressions.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Combines two relations that share no column name. */
record BinarySteps(Relation left, Relation right, Choices choices) {
  Relation any() {
    List<Supplier<Relation>> steps =
        List.of(
            this::join,
            this::join,
            this::join,
            this::join,
            this::joinWithOwnGroups,
            this::setOperation,
            this::setOperation,
            this::predicateSubquery,
            this::predicateSubquery,
            this::scalarSubquery);
    return choices.of(steps).get();
  }

  private Relation join() {
    String type = choices.of("INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
    Choices hinting = choices.branch();
    String hint =
        hinting.percent(50)
            ? "/*+ %s(%s) */ "
                .formatted(
                    hinting.of("MERGE", "SHUFFLE_HASH", "BROADCAST", "SHUFFLE_REPLICATE_NL"),
                    hinting.of("r", "l"))
            : "";
    String query =
        "SELECT %s* FROM %s l %s JOIN %s r ON %s".formatted(hint, left, type, right, link());
    return type.startsWith("LEFT ") ? left.extended(query, List.of()) : left.joined(query, right);
  }

  /** It reads its input twice, which lets Spark reuse exchanges. */
  private Relation joinWithOwnGroups() {
    List<Column> candidates = left.columnsOf(Kind.ORDERED);
    if (candidates.isEmpty()) {
      return left;
    }
    Column key = choices.column(candidates);
    Column group = choices.newColumn(key.kind());
    Named measure = new Expressions(left.columns()).aggregate(choices.branch());
    return left.extended(
        "WITH w AS (SELECT * FROM %s)\nSELECT * FROM w %s JOIN (SELECT %s AS %s, %s FROM w GROUP BY 1) ON %s %s %s"
            .formatted(
                left,
                choices.of("INNER", "LEFT", "FULL"),
                key,
                group,
                measure,
                key,
                choices.of("=", "<=>"),
                group),
        List.of(group, measure.column()));
  }

  private Relation setOperation() {
    String operator =
        choices.of(
            "UNION ALL",
            "UNION ALL",
            "UNION",
            "INTERSECT",
            "EXCEPT",
            "INTERSECT ALL",
            "EXCEPT ALL");
    List<Column> candidates =
        left.columnsOf(operator.equals("UNION ALL") ? Kind.ALL : Kind.ORDERED);
    if (candidates.isEmpty()) {
      return left;
    }
    record Pair(Column column, String other) {}
    Expressions others = new Expressions(right.columns());
    List<Pair> pairs =
        choices.atLeastOne(
            3,
            each -> {
              Column column = each.column(candidates);
              return new Pair(column, others.operand(column.kind(), 1, each.branch()));
            });
    List<Named> columns =
        pairs.stream()
            .map(pair -> new Named(pair.column().name(), choices.newColumn(pair.column().kind())))
            .toList();
    return Relation.of(
        "SELECT %s FROM %s\n%s SELECT %s FROM %s"
            .formatted(
                list(columns),
                left,
                operator,
                list(pairs.stream().map(Pair::other).toList()),
                right),
        Named.columns(columns));
  }

  private Relation predicateSubquery() {
    String rows = right + correlation();
    Kind kind = Kind.draw(choices, Kind.ORDERED);
    Choices operands = choices.branch();
    String not = choices.of("", "NOT ");
    String test =
        choices.percent(50)
            ? "%s %sIN (SELECT %s FROM %s)"
                .formatted(operand(left, kind, operands), not, operand(right, kind, operands), rows)
            : "%sEXISTS (SELECT 1 FROM %s)".formatted(not, rows);
    if (choices.percent(25)) {
      return withColumn(new Named(test, choices.newColumn(Kind.BOOL)));
    }
    Choices more = choices.branch();
    String alternative =
        more.percent(30) ? " OR (" + new Expressions(left.columns()).condition(more) + ")" : "";
    return left.extended(
        "SELECT * FROM %s WHERE %s%s".formatted(left, test, alternative), List.of());
  }

  private Relation scalarSubquery() {
    Named measure = new Expressions(right.columns()).aggregate(choices.branch());
    return withColumn(
        new Named(
            "(SELECT %s FROM %s%s)".formatted(measure.sql(), right, correlation()),
            measure.column()));
  }

  private Relation withColumn(Named added) {
    return left.extended("SELECT *, %s FROM %s".formatted(added, left), List.of(added.column()));
  }

  private String correlation() {
    Choices branch = choices.branch();
    return branch.percent(60) ? " WHERE " + new BinarySteps(left, right, branch).link() : "";
  }

  /** Mostly equal keys. Without any, it makes a nested-loop join. */
  private String link() {
    List<String> terms = new ArrayList<>(List.of(comparison(choices.branch())));
    Choices second = choices.branch();
    if (second.percent(20)) {
      terms.add(comparison(second));
    }
    Choices rest = choices.branch();
    if (rest.percent(30)) {
      terms.add(
          "(" + new Expressions(concat(left.columns(), right.columns())).condition(rest) + ")");
    }
    return String.join(choices.percent(8) ? " OR " : " AND ", terms);
  }

  private String comparison(Choices each) {
    Kind kind = each.percent(65) ? Kind.draw(each, Kind.ORDERED) : Kind.INT;
    String operator = each.percent(35) ? each.of("<=>", "<=>", "<", ">=") : "=";
    return operand(left, kind, each) + " " + operator + " " + operand(right, kind, each);
  }

  private static String operand(Relation side, Kind kind, Choices each) {
    Choices branch = each.branch();
    List<Column> columns = side.columnsOf(List.of(kind));
    return branch.percent(20) || columns.isEmpty()
        ? new Expressions(side.columns()).operand(kind, 1, branch)
        : branch.column(columns).name();
  }
}
