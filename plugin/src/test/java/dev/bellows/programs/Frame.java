package dev.bellows.programs;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A data frame, and what its program determines. Every step keeps this true: all valid runs give
 * the same number of rows, and the same bag of rows once the open columns are left out.
 *
 * @param rows an upper bound
 * @param unique sets of columns in which no two rows agree
 * @param recent the keys of the last steps, which users tend to use again
 */
record Frame(
    Node node,
    List<Field> fields,
    long rows,
    List<List<String>> unique,
    Layout layout,
    Order order,
    List<SortKey> recent) {
  static final long MAX_ROWS = 300_000;

  /** What was known of columns that are gone is forgotten. */
  Frame {
    DoesNotFit.unless(rows <= MAX_ROWS && !fields.isEmpty());
    List<String> names = Field.names(fields);
    fields = fields.stream().map(field -> field.within(rows)).toList();
    unique = unique.stream().filter(names::containsAll).toList();
    layout = names.containsAll(layout.names()) ? layout : Layout.UNKNOWN;
    order = order.among(names);
    recent = recent.stream().filter(key -> names.contains(key.name())).toList();
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  List<String> names() {
    return Field.names(fields);
  }

  Field field(String name) {
    return fields.get(names().indexOf(name));
  }

  List<Field> fields(Predicate<Field> test) {
    return fields.stream().filter(test).toList();
  }

  boolean areExact(List<String> names) {
    return names.stream().map(this::field).allMatch(Field::isExact);
  }

  boolean isUniqueBy(Collection<String> names) {
    return unique.stream().anyMatch(names::containsAll);
  }

  /** The leading keys on which all runs agree. */
  List<String> exactPrefix(List<SortKey> keys) {
    return SortKey.names(keys).stream().takeWhile(name -> field(name).isExact()).toList();
  }

  /** An upper bound. */
  long groups(List<String> keys) {
    long groups = 1;
    for (String key : keys) {
      groups = Math.min(rows, groups * (field(key).distinct() + 1));
    }
    return groups;
  }

  Frame then(String method, UnaryOperator<Dataset<Row>> call) {
    return from(node.then(method, call));
  }

  Frame where(String condition) {
    return then("where(\"%s\")".formatted(condition), frame -> frame.where(condition));
  }

  Frame select(List<String> expressions, List<Field> results) {
    String[] all = expressions.toArray(String[]::new);
    return then("selectExpr(%s)".formatted(Node.quoted(expressions)), f -> f.selectExpr(all))
        .withFields(results);
  }

  Frame keep(List<Field> kept) {
    return kept.equals(fields) ? this : select(Field.names(kept), kept);
  }

  Frame add(String expression, Field result) {
    return select(
        List.of("*", expression + " as " + result.name()), concat(fields, List.of(result)));
  }

  /** Some rows were chosen among those that tie in these columns, which leaves the others open. */
  Frame openBut(List<String> decided) {
    return withFields(
            fields.stream()
                .map(field -> decided.contains(field.name()) ? field : field.atBest(Certainty.OPEN))
                .toList())
        .withLayout(layout.after(decided));
  }

  Frame from(Node other) {
    return new Frame(other, fields, rows, unique, layout, order, recent);
  }

  Frame withFields(List<Field> others) {
    return new Frame(node, others, rows, unique, layout, order, recent);
  }

  Frame atMost(long limit) {
    return new Frame(node, fields, Math.min(rows, limit), unique, layout, order, recent);
  }

  Frame uniqueBy(List<String> keys) {
    List<Field> bounded =
        fields.stream()
            .map(field -> keys.equals(List.of(field.name())) ? field.repeating(1) : field)
            .toList();
    return new Frame(node, bounded, rows, concat(List.of(keys), unique), layout, order, recent)
        .atMost(groups(keys));
  }

  Frame withLayout(Layout other) {
    return new Frame(node, fields, rows, unique, other, order, recent);
  }

  Frame withOrder(Order other) {
    return new Frame(node, fields, rows, unique, layout, other, recent);
  }

  Frame withRecent(List<SortKey> keys) {
    return new Frame(node, fields, rows, unique, layout, order, keys);
  }

  /** After an operator that brings together the rows of each group, in no stated order. */
  Frame groupedBy(List<String> keys) {
    return withLayout(layout.after(keys)).withOrder(Order.NONE).withRecent(SortKey.ascending(keys));
  }

  /** After an operator that may move rows anywhere. */
  Frame shuffled() {
    return withLayout(Layout.UNKNOWN).withOrder(Order.NONE);
  }
}
