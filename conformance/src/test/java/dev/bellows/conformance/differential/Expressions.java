package dev.bellows.conformance.differential;

import java.util.List;

/** Generates typed expressions over the columns in scope. */
record Expressions(List<Column> scope) {
  private static final Templates OPERATORS = Templates.read("operators.txt");
  private static final Templates FUNCTIONS = Templates.read("functions.txt");
  private static final Templates ENTRIES = Templates.ofEntries();
  private static final Templates AGGREGATES = Templates.ofAggregates();
  private static final Templates WINDOW_FUNCTIONS = Templates.read("window-functions.txt");

  /** An expression under a new name. */
  record Named(String sql, Column column) {
    static List<Column> columns(List<Named> all) {
      return all.stream().map(Named::column).toList();
    }

    @Override
    public String toString() {
      return sql + " AS " + column;
    }
  }

  Named any(int depth, Choices choices) {
    Kind kind = kind(choices);
    return new Named(call(kind, depth, choices), choices.newColumn(kind));
  }

  String call(Kind kind, int depth, Choices choices) {
    Templates source = choices.of(List.of(OPERATORS, OPERATORS, ENTRIES, ENTRIES, FUNCTIONS));
    return (source.gives(kind) ? source : OPERATORS)
        .fill(kind, choices, (inner, branch) -> operand(inner, depth - 1, branch));
  }

  String condition(Choices choices) {
    return choices.percent(95) ? call(Kind.BOOL, 1 + choices.below(2), choices) : "true";
  }

  String operand(Kind kind, int depth, Choices choices) {
    List<Column> columns = scope.stream().filter(column -> column.kind() == kind).toList();
    if (depth > 0 && choices.percent(45)) {
      return "(" + call(kind, depth, choices) + ")";
    } else if (choices.percent(10) || columns.isEmpty()) {
      Values values = choices.percent(30) ? Values.EXTREME : Values.TAME;
      return values.literal(kind, kind.type(choices), choices);
    }
    return choices.column(columns).name();
  }

  /** Its value does not depend on the order of the rows. */
  Named aggregate(Choices choices) {
    Choices filter = choices.branch();
    Named call = ofRows(AGGREGATES, choices);
    String suffix = filter.percent(20) ? " FILTER (WHERE " + condition(filter) + ")" : "";
    return new Named(call.sql().replace("@", suffix), call.column());
  }

  Named aggregateOver(String window, Choices choices) {
    Named call = ofRows(AGGREGATES, choices);
    // Spark has no DISTINCT in a window.
    String sql = call.sql().replace("DISTINCT ", "").replace("@", " OVER (" + window + ")");
    return new Named(sql, call.column());
  }

  /** The window must have a total order. */
  Named windowFunction(String window, String frame, Choices choices) {
    Named call = ofRows(WINDOW_FUNCTIONS, choices);
    return new Named(call.sql().replace("@window", window).replace("@frame", frame), call.column());
  }

  /** Where few columns are left, other kinds would mostly give constants. */
  private Kind kind(Choices choices) {
    Kind ofColumn = choices.column(scope).kind();
    Kind any = Kind.draw(choices, Kind.ALL);
    return choices.percent(70) && scope.size() < Kind.ALL.size() ? ofColumn : any;
  }

  private Named ofRows(Templates templates, Choices choices) {
    Kind kind = kind(choices);
    String call = templates.fill(kind, choices, (inner, branch) -> operand(inner, 1, branch));
    return new Named(call, choices.newColumn(kind));
  }
}
