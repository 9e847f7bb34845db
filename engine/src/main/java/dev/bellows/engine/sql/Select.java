package dev.bellows.engine.sql;

import dev.bellows.engine.plan.UnsupportedPlanException;
import io.substrait.proto.SortField;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A relation in SQL. SQL promises no order from a subquery, so the order travels beside the text
 * until a limit or the outermost query needs it.
 *
 * @param from a table expression
 * @param columns names that {@code from} defines and that are unique in the whole query
 * @param order keys that {@code from} defines too, whether or not they are among the columns
 * @param rows a rough estimate, good only for choosing a join's build side
 */
record Select(String from, List<Sql> columns, List<Key> order, long rows) {
  /** A column of the order, with its {@code ASC NULLS FIRST} or the like. */
  record Key(String column, String direction) {
    static Key of(Sql value, SortField.SortDirection direction) {
      return new Key(
          value.text(),
          switch (direction) {
            case SORT_DIRECTION_ASC_NULLS_FIRST -> "ASC NULLS FIRST";
            case SORT_DIRECTION_ASC_NULLS_LAST -> "ASC NULLS LAST";
            case SORT_DIRECTION_DESC_NULLS_FIRST -> "DESC NULLS FIRST";
            case SORT_DIRECTION_DESC_NULLS_LAST -> "DESC NULLS LAST";
            default -> throw new UnsupportedPlanException("order " + direction);
          });
    }

    static Key ascending(Sql value) {
      return new Key(value.text(), "ASC");
    }

    /** The first order, with its ties broken by the second. */
    static List<Key> merge(List<Key> first, List<Key> second) {
      Set<String> columns = new HashSet<>();
      return Stream.concat(first.stream(), second.stream())
          .filter(key -> columns.add(key.column()))
          .toList();
    }
  }

  Sql lastColumn() {
    return columns.get(columns.size() - 1);
  }

  Select orderedBy(List<Key> keys) {
    return new Select(from, columns, keys, rows);
  }

  String orderBy() {
    return orderBy(order);
  }

  static String orderBy(List<Key> order) {
    return order.isEmpty()
        ? ""
        : order.stream()
            .map(key -> key.column() + " " + key.direction())
            .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  /** The same columns and order, with a clause such as {@code WHERE} applied. */
  Select with(String clause, long remainingRows) {
    return new Select("(FROM " + from + clause + ")", columns, order, remainingRows);
  }
}
