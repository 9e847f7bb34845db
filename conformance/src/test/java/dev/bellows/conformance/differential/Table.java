package dev.bellows.conformance.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A generated Parquet table. Its first column numbers the rows, and its second is a join key.
 *
 * @param rows each value as SQL
 */
record Table(
    String name, List<Column> columns, List<List<String>> rows, int files, boolean isPartitioned) {
  private static final List<Kind> TWICE =
      List.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.DOUBLE, Kind.STRING, Kind.DATE);

  private record Definition(Column column, String type, Values values) {}

  static Table generate(String name, Choices choices) {
    List<Definition> definitions = new ArrayList<>();
    definitions.add(new Definition(new Column(name + "_key", Kind.INT), "INT", Values.TAME));
    for (Kind kind : Kind.ALL) {
      List<Values> sorts =
          TWICE.contains(kind)
              ? List.of(Values.values())
              : List.of(choices.of(List.of(Values.values())));
      for (Values values : sorts) {
        Column column =
            new Column(name + "_" + kind.word() + (values == Values.TAME ? 0 : 1), kind);
        definitions.add(new Definition(column, kind.type(choices), values));
      }
    }
    List<Column> columns = new ArrayList<>(List.of(new Column(name + "_id", Kind.INT)));
    definitions.forEach(definition -> columns.add(definition.column()));
    List<List<String>> rows = new ArrayList<>();
    for (int count = 8 + choices.below(25); rows.size() < count; ) {
      List<String> row = new ArrayList<>(List.of(String.valueOf(rows.size())));
      for (Definition each : definitions) {
        row.add(each.values().literal(each.column().kind(), each.type(), choices.branch()));
      }
      rows.add(row);
    }
    return new Table(name, columns, rows, 1 + choices.below(3), choices.percent(20));
  }

  Column id() {
    return columns.get(0);
  }

  Column key() {
    return columns.get(1);
  }

  Table withRows(List<List<String>> others) {
    return new Table(name, columns, others, files, isPartitioned);
  }

  /** The first two columns always stay. */
  Table keeping(Predicate<Column> wanted) {
    List<Integer> kept =
        IntStream.range(0, columns.size())
            .filter(i -> i < 2 || wanted.test(columns.get(i)))
            .boxed()
            .toList();
    return new Table(
        name,
        kept.stream().map(columns::get).toList(),
        rows.stream().map(row -> kept.stream().map(row::get).toList()).toList(),
        files,
        isPartitioned);
  }

  String definition() {
    return "CREATE TABLE %s USING parquet %sAS SELECT /*+ %s */ * FROM VALUES\n%s\n  AS t(%s)"
        .formatted(
            name,
            isPartitioned ? "PARTITIONED BY (" + key() + ") " : "",
            files == 1 ? "COALESCE(1)" : "REPARTITION(" + files + ", " + id() + ")",
            rows.stream().map(row -> "  (" + String.join(", ", row) + ")").collect(joining(",\n")),
            Relation.list(columns));
  }
}
