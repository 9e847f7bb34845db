package dev.bellows.conformance.differential;

import static dev.bellows.conformance.differential.Relation.concat;
import static dev.bellows.conformance.differential.Relation.list;

import dev.bellows.conformance.differential.Expressions.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Puts one operator on top of a relation. Its result depends on no plan or order of rows. */
record UnarySteps(Relation input, Choices choices) {
  Relation any() {
    List<Supplier<Relation>> steps =
        List.of(
            this::filter,
            this::filter,
            this::project,
            this::project,
            this::aggregate,
            this::aggregate,
            this::aggregate,
            this::distinct,
            this::pivot,
            this::windowOverPeers,
            this::windowOverRows,
            this::windowOverRows,
            this::topOfEachGroup,
            this::limit,
            this::explode,
            this::repartition);
    return choices.of(steps).get();
  }

  private Relation filter() {
    String condition = expressions().condition(choices.branch());
    return input.extended("SELECT * FROM %s WHERE %s".formatted(input, condition), List.of());
  }

  private Relation project() {
    return extend(input, choices.atLeastOne(3, each -> expressions().any(2, each)));
  }

  private Relation aggregate() {
    List<Column> keys = keys(input, 3);
    List<Named> measures = new ArrayList<>(choices.atLeastOne(4, expressions()::aggregate));
    Choices rolling = choices.branch();
    String grouping = keys.isEmpty() ? "" : " GROUP BY " + list(keys);
    if (!keys.isEmpty() && rolling.percent(35)) {
      grouping =
          rolling.of(
              grouping + " WITH ROLLUP",
              grouping + " WITH CUBE",
              " GROUP BY GROUPING SETS ((%s), (%s), (), ())".formatted(list(keys), keys.get(0)));
      measures.add(new Named("grouping_id()", rolling.newColumn(Kind.LONG)));
    }
    return Relation.of(
        "SELECT %s FROM %s%s".formatted(list(concat(keys, measures)), input, grouping),
        concat(keys, Named.columns(measures)));
  }

  private Relation distinct() {
    List<Column> keys = keys(input, 4);
    return keys.isEmpty()
        ? input
        : Relation.of("SELECT DISTINCT %s FROM %s".formatted(list(keys), input), keys);
  }

  private Relation pivot() {
    List<Column> keys = keys(input, 2);
    Named value = new Named(expressions().operand(Kind.INT, 1, choices.branch()), newInt());
    Named label = new Named(expressions().operand(Kind.INT, 0, choices.branch()), newInt());
    List<Column> cells = List.of(choices.newColumn(Kind.LONG), choices.newColumn(Kind.LONG));
    return Relation.of(
        "SELECT * FROM (SELECT %s FROM %s) PIVOT (%s(%s) FOR %s IN (1 AS %s, 2 AS %s))"
            .formatted(
                list(concat(keys, List.of(value, label))),
                input,
                choices.of("sum", "count"),
                value.column(),
                label.column(),
                cells.get(0),
                cells.get(1)),
        concat(keys, cells));
  }

  /** Ties are welcome here, and each call has a window of its own. */
  private Relation windowOverPeers() {
    String partition = partition(input);
    return extend(input, choices.atLeastOne(3, each -> overPeers(partition, each)));
  }

  private Named overPeers(String partition, Choices each) {
    List<Column> orderable = input.columnsOf(Kind.ORDERED);
    if (orderable.isEmpty() || !each.percent(80)) {
      return expressions().aggregateOver(partition, each.branch());
    }
    Column order = each.column(orderable);
    String window = partition + "ORDER BY " + Orders.key(order, each.branch());
    if (each.percent(30)) {
      Kind kind = each.of(List.of(Kind.INT, Kind.DOUBLE));
      String function =
          kind == Kind.INT ? each.of("rank", "dense_rank") : each.of("percent_rank", "cume_dist");
      return new Named("%s() OVER (%s)".formatted(function, window), each.newColumn(kind));
    }
    String frame = Orders.rangeFrame(order, each.branch());
    return expressions().aggregateOver(window + " " + frame, each.branch());
  }

  /** The calls share one order, since equal rows could swap places between two. */
  private Relation windowOverRows() {
    Relation rows = narrowed();
    Expressions over = new Expressions(rows.columns());
    String window = partition(rows) + Orders.total(rows.columns(), choices.branch());
    return extend(
        rows,
        choices.atLeastOne(
            3,
            each -> {
              String frame = Orders.rowsFrame(each.branch());
              return each.percent(50)
                  ? over.windowFunction(window, frame, each.branch())
                  : over.aggregateOver(window + " " + frame, each.branch());
            }));
  }

  private Relation topOfEachGroup() {
    Relation rows = narrowed();
    String window = partition(rows) + Orders.total(rows.columns(), choices.branch());
    String function = choices.of("row_number", "rank", "dense_rank");
    Named rank = new Named("%s() OVER (%s)".formatted(function, window), newInt());
    Relation ranked = extend(rows, List.of(rank));
    return ranked.extended(
        "SELECT * FROM %s WHERE %s %s".formatted(ranked, rank.column(), choices.of("= 1", "<= 2")),
        List.of());
  }

  private Relation limit() {
    Relation rows = narrowed();
    String order = Orders.total(rows.columns(), choices.branch());
    String cut = choices.of("LIMIT 5", "LIMIT 1", "LIMIT 100", "LIMIT 7 OFFSET 2", "OFFSET 3");
    return Relation.of("SELECT * FROM %s %s %s".formatted(rows, order, cut), rows.columns());
  }

  private Relation explode() {
    record Generator(String call, Kind argument, List<Kind> results) {}
    Generator generator =
        choices.of(
            List.of(
                new Generator("explode(%s)", Kind.INTS, List.of(Kind.INT)),
                new Generator("explode(%s)", Kind.DOUBLES, List.of(Kind.DOUBLE)),
                new Generator("explode(%s)", Kind.STRUCTS, List.of(Kind.STRUCT)),
                new Generator("explode(%s)", Kind.MAP, List.of(Kind.STRING, Kind.INT)),
                new Generator("posexplode(%s)", Kind.STRINGS, List.of(Kind.INT, Kind.STRING)),
                new Generator("posexplode(%s)", Kind.MAP, List.of(Kind.INT, Kind.STRING, Kind.INT)),
                new Generator("inline(%s)", Kind.STRUCTS, List.of(Kind.INT, Kind.STRING)),
                new Generator("stack(2, %s, NULL)", Kind.DECIMAL, List.of(Kind.DECIMAL)),
                new Generator("json_tuple(%s, 'n')", Kind.STRING, List.of(Kind.STRING))));
    String argument = expressions().operand(generator.argument(), 1, choices.branch());
    List<Column> added = generator.results().stream().map(choices::newColumn).toList();
    return input.extended(
        "SELECT * FROM %s LATERAL VIEW %s%s AS %s"
            .formatted(
                input, choices.of("", "OUTER "), generator.call().formatted(argument), list(added)),
        added);
  }

  private Relation repartition() {
    List<Column> keys = keys(input, 2);
    String hint =
        keys.isEmpty()
            ? choices.of("REPARTITION(3)", "COALESCE(1)", "REBALANCE")
            : choices.of("REPARTITION", "REPARTITION_BY_RANGE") + "(3, " + list(keys) + ")";
    return input.extended("SELECT /*+ %s */ * FROM %s".formatted(hint, input), List.of());
  }

  private Relation narrowed() {
    List<Column> columns =
        concat(input.shown(), choices.some(5, each -> each.column(input.columns())));
    return Relation.of("SELECT %s FROM %s".formatted(list(columns), input), columns);
  }

  private String partition(Relation rows) {
    List<Column> keys = keys(rows, 1 + choices.below(2));
    return keys.isEmpty() ? "" : "PARTITION BY " + list(keys) + " ";
  }

  private List<Column> keys(Relation rows, int most) {
    List<Column> candidates = rows.columnsOf(Kind.ORDERED);
    Choices branch = choices.branch();
    return candidates.isEmpty()
        ? List.of()
        : branch.some(most, each -> each.column(candidates)).stream().distinct().toList();
  }

  private static Relation extend(Relation rows, List<Named> added) {
    return rows.extended("SELECT *, %s FROM %s".formatted(list(added), rows), Named.columns(added));
  }

  private Column newInt() {
    return choices.newColumn(Kind.INT);
  }

  private Expressions expressions() {
    return new Expressions(input.columns());
  }
}
