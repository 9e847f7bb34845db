package dev.bellows.programs;

import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/** Compares a result with plain Spark's, as far as the program determines it. */
final class Judge {
  private static final double TOLERANCE = 1e-9;

  private final Action action;
  private final Frame frame;
  private final Order order;
  private final List<String> exact;
  private final Result expected;

  Judge(Action action, Result expected) {
    this.action = action;
    this.expected = expected;
    frame = action.input();
    order = action.order();
    exact = Field.names(frame.fields(Field::isExact));
  }

  /** The first thing that is wrong with the result. */
  Optional<String> fault(Result actual) {
    if (!actual.schemas().equals(expected.schemas())) {
      return Optional.of(
          "the schema is %s, and Spark's is %s".formatted(actual.schemas(), expected.schemas()));
    }
    List<Row> rows = actual.rows();
    List<Row> all = expected.rows();
    boolean takes = action.kind() == Action.Kind.TAKE;
    int count = takes ? Math.min(action.count(), all.size()) : all.size();
    if (rows.size() != count) {
      return Optional.of("there are %d rows, and Spark has %d".formatted(rows.size(), count));
    }
    return extraRow(rows, all)
        .or(() -> count == all.size() ? wrongSum(rows, all) : Optional.empty())
        .or(() -> wrongSequence(rows, all))
        .or(() -> unsorted(actual))
        .or(() -> wrongPartition(actual));
  }

  private Optional<String> extraRow(List<Row> rows, List<Row> all) {
    int[] columns = positions(exact);
    Map<List<Object>, Integer> left = new HashMap<>();
    all.forEach(row -> left.merge(values(row, columns), 1, Integer::sum));
    for (Row row : rows) {
      if (left.merge(values(row, columns), -1, Integer::sum) < 0) {
        List<List<Object>> some = all.stream().limit(5).map(r -> values(r, columns)).toList();
        return Optional.of(
            "Spark has no %s = %s, or fewer; it has %s"
                .formatted(exact, values(row, columns), some));
      }
    }
    return Optional.empty();
  }

  private Optional<String> wrongSum(List<Row> rows, List<Row> all) {
    for (Field field : frame.fields(each -> each.certainty() == Certainty.ROUNDED)) {
      Comparator<Row> byValue =
          comparator(SortKey.ascending(Frame.concat(exact, List.of(field.name()))));
      List<Row> ours = rows.stream().sorted(byValue).toList();
      List<Row> sparks = all.stream().sorted(byValue).toList();
      int column = frame.names().indexOf(field.name());
      for (int i = 0; i < ours.size(); i++) {
        if (!isClose((Double) ours.get(i).get(column), (Double) sparks.get(i).get(column))) {
          return Optional.of(
              "%s differs in %s from Spark's %s"
                  .formatted(field.name(), ours.get(i), sparks.get(i)));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isClose(Double a, Double b) {
    return (a == null || b == null)
        ? (a == null && b == null)
        : Math.abs(a - b) <= TOLERANCE * Math.max(a, b);
  }

  /** Where each row's place is determined, or at least that of its sort keys. */
  private Optional<String> wrongSequence(List<Row> rows, List<Row> all) {
    if (!order.global() && !frame.layout().fixesPartitions()) {
      return Optional.empty();
    }
    List<String> names = order.total() ? exact : frame.exactPrefix(order.keys());
    int[] columns = positions(names);
    return IntStream.range(0, rows.size())
        .filter(i -> !values(rows.get(i), columns).equals(values(all.get(i), columns)))
        .mapToObj(
            i ->
                "row %d has %s = %s, and Spark's has %s"
                    .formatted(i, names, values(rows.get(i), columns), values(all.get(i), columns)))
        .findFirst();
  }

  /** Even open columns must be in the stated order. */
  private Optional<String> unsorted(Result actual) {
    List<List<Row>> runs = List.of();
    if (order.global() && action.folders().isEmpty()) {
      runs = List.of(actual.rows());
    } else if (action.kind() == Action.Kind.WRITE) {
      runs = actual.parts().stream().map(Result.Part::rows).toList();
    }
    Comparator<Row> stated = comparator(order.keys());
    for (List<Row> run : runs) {
      for (int i = 1; i < run.size(); i++) {
        if (stated.compare(run.get(i - 1), run.get(i)) > 0) {
          return Optional.of(
              "%s comes before %s, against the order %s"
                  .formatted(run.get(i - 1), run.get(i), SortKey.sql(order.keys())));
        }
      }
    }
    return Optional.empty();
  }

  /** One task writes all the rows of a key, and its number may be determined too. */
  private Optional<String> wrongPartition(Result actual) {
    Layout layout = frame.layout();
    if (action.kind() != Action.Kind.WRITE || layout.equals(Layout.UNKNOWN)) {
      return Optional.empty();
    }
    int[] columns = positions(layout.names());
    Map<List<Object>, Integer> tasks = new HashMap<>();
    List<Result.Part> parts =
        new ArrayList<>(layout.fixesPartitions() ? expected.parts() : List.of());
    parts.addAll(actual.parts());
    for (Result.Part part : parts) {
      for (Row row : part.rows()) {
        int first = tasks.computeIfAbsent(values(row, columns), key -> part.task());
        if (first != part.task()) {
          return Optional.of(
              "%s is in partition %d, and its key belongs in %d"
                  .formatted(row, part.task(), first));
        }
      }
    }
    return Optional.empty();
  }

  @SuppressWarnings("unchecked") // The values of a column are of one comparable class.
  private Comparator<Row> comparator(List<SortKey> keys) {
    List<Comparator<Row>> all = new ArrayList<>();
    for (SortKey key : keys) {
      int column = frame.names().indexOf(key.name());
      Comparator<Row> one =
          Comparator.comparing(
              row -> (Comparable<Object>) row.get(column),
              Comparator.nullsFirst(Comparator.naturalOrder()));
      all.add(key.descending() ? one.reversed() : one);
    }
    return Ordering.compound(all);
  }

  private int[] positions(List<String> names) {
    return names.stream().mapToInt(frame.names()::indexOf).toArray();
  }

  private static List<Object> values(Row row, int[] columns) {
    List<Object> values = new ArrayList<>(columns.length);
    for (int column : columns) {
      values.add(row.get(column));
    }
    return values;
  }
}
