package dev.bellows.conformance.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something to select from.
 *
 * @param shown the columns that the result must show, lest Spark prune the work behind them
 */
record Relation(String from, List<Column> columns, List<Column> shown) {
  static Relation of(Table table) {
    return new Relation(table.name(), table.columns(), List.of(table.id()));
  }

  static Relation of(String query, List<Column> columns) {
    return new Relation(nested(query), columns, columns);
  }

  /** A query that has this relation's columns and some more. */
  Relation extended(String query, List<Column> added) {
    return new Relation(nested(query), concat(columns, added), concat(shown, added));
  }

  Relation joined(String query, Relation other) {
    return new Relation(nested(query), concat(columns, other.columns), concat(shown, other.shown));
  }

  List<Column> columnsOf(List<Kind> kinds) {
    return columns.stream().filter(column -> kinds.contains(column.kind())).toList();
  }

  static String list(List<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).distinct().toList();
  }

  private static String nested(String query) {
    return "(\n" + query.indent(2) + ")";
  }

  @Override
  public String toString() {
    return from;
  }
}
