package dev.bellows.conformance.differential;

import java.util.ArrayList;
import java.util.List;

/** Generates sort orders and window frames. */
final class Orders {
  private Orders() {}

  /** Only rows that look the same in all these columns tie. */
  static String total(List<Column> columns, Choices choices) {
    List<String> keys = new ArrayList<>();
    List<Column> leading = choices.some(2, each -> each.column(columns));
    for (Column column : Relation.concat(leading, columns)) {
      if (Kind.ORDERED.contains(column.kind())) {
        keys.add(key(column, choices.branch()));
      }
      if (!Kind.PLAIN.contains(column.kind())) {
        keys.add("string(" + column + ")");
      }
    }
    return "ORDER BY " + Relation.list(keys);
  }

  static String key(Column column, Choices choices) {
    return column + choices.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST");
  }

  static String rowsFrame(Choices choices) {
    return frame("ROWS", "1", "3", choices);
  }

  /** A frame for an order by this column alone. */
  static String rangeFrame(Column order, Choices choices) {
    return switch (order.kind()) {
      case INT, LONG, DATE -> frame("RANGE", "1", "3", choices);
      case DECIMAL, DOUBLE -> frame("RANGE", "0.5", "2", choices);
      case TIMESTAMP, NTZ -> frame("RANGE", "INTERVAL 1 DAY", "INTERVAL 30 DAYS", choices);
      default ->
          choices.of(
              "",
              "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
              "RANGE BETWEEN CURRENT ROW AND CURRENT ROW");
    };
  }

  private static String frame(String unit, String near, String far, Choices choices) {
    List<String> bounds =
        List.of(
            "UNBOUNDED PRECEDING",
            far + " PRECEDING",
            near + " PRECEDING",
            "CURRENT ROW",
            near + " FOLLOWING",
            far + " FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = choices.percent(70) ? choices.below(bounds.size() - 1) : 0;
    int earliestEnd = Math.max(start, 1);
    int end = earliestEnd + choices.below(bounds.size() - earliestEnd);
    return "%s BETWEEN %s AND %s".formatted(unit, bounds.get(start), bounds.get(end));
  }
}
