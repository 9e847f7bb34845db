package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.Window;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Translates the calls of one window operator. Those over frames come first, and then those whose
 * value for a whole partition is joined to its rows.
 */
final class WindowCalls {
  private final WindowExec operator;
  private final Relation input;
  private final Scopes scopes;
  private final Expressions scope;
  private final Window whole;

  /** Each call, by the name that stands for it in {@link #results}. */
  private final Map<Attribute, WindowExpression> calls = new LinkedHashMap<>();

  private final Map<Attribute, WindowAggregate> aggregates = new LinkedHashMap<>();
  private final List<Expression> results;

  /** Where the value of each call is, once it has been added to the rows. */
  private final Map<Attribute, Integer> columns = new LinkedHashMap<>();

  WindowCalls(WindowExec operator, Relation input, Scopes scopes) {
    this.operator = operator;
    this.input = input;
    this.scopes = scopes;
    scope = scopes.over(operator.child(), input);
    whole = Windows.whole(operator.partitionSpec(), operator.orderSpec(), scope);
    results =
        Scala.list(operator.windowExpression()).stream()
            .map(column -> Trees.rewrite((Expression) column, this::named))
            .toList();
  }

  /**
   * The result is sorted by the keys, which are those of the window or none.
   *
   * @param breaksTies whether ties must go by the order in which the rows arrive
   * @param keepsOrder whether a reader may count on the order of the input among their ties
   */
  Relation translate(List<Relation.SortKey> keys, boolean breaksTies, boolean keepsOrder) {
    boolean isNumbered = breaksTies || anyAggregate(call -> call.needsPositions(keepsOrder));
    Relation rows = Windows.withRoom(isNumbered ? Windows.numbered(input) : input, operator, whole);
    boolean showsTies =
        !isNumbered && !keys.isEmpty() && OrderSensitivity.of(operator) == OrderSensitivity.CHOICE;
    Relation framed = withFrames(rows, showsTies);
    List<Relation.SortKey> ties = new ArrayList<>();
    if (isNumbered || showsTies) {
      // Whoever follows this order must see ties as the window's functions did.
      int position = isNumbered ? input.types().size() : framed.types().size() - 1;
      ties.add(Windows.ascending(framed.field(position)));
    }
    // Only a join loses the order that the rows had.
    boolean sortsTies = anyAggregate(WindowAggregate::isJoined) ? keepsOrder : !keys.isEmpty();
    return output(
        withPartitions(framed, ties)
            .sort(sortsTies ? Stream.concat(keys.stream(), ties.stream()).toList() : keys));
  }

  private Expression named(Expression part) {
    if (!(part instanceof WindowExpression call)) {
      return part;
    }
    Attribute name = Columns.fresh(call.dataType());
    calls.put(name, call);
    if (call.windowFunction() instanceof AggregateExpression aggregate) {
      aggregates.put(
          name, WindowAggregate.of(aggregate, Windows.framed(call, whole), scope, scopes));
    }
    return name;
  }

  private boolean anyAggregate(Predicate<WindowAggregate> test) {
    return aggregates.values().stream().anyMatch(test);
  }

  /** If asked, the last column is the position of each row in its partition. */
  private Relation withFrames(Relation source, boolean withPositions) {
    Relation rows = source;
    List<Scalar> sizes = new ArrayList<>();
    Map<Attribute, Scalar> found = new LinkedHashMap<>();
    for (Map.Entry<Attribute, WindowExpression> call : calls.entrySet()) {
      WindowAggregate aggregate = aggregates.get(call.getKey());
      if (aggregate == null) {
        found.put(call.getKey(), Windows.call(call.getValue(), whole, scope));
      } else if (!aggregate.isJoined()) {
        WindowAggregate.Framed framed = aggregate.overFrames(rows, sizes);
        rows = framed.rows();
        found.put(call.getKey(), framed.value());
      }
    }
    rows = WindowAggregate.withSmallFrames(rows, sizes, scopes);
    List<Scalar> values = new ArrayList<>(rows.fields());
    found.forEach((name, value) -> columns.put(name, Grouping.position(values, value)));
    boolean listsPeers = anyAggregate(WindowAggregate::listsPeers);
    if (withPositions || listsPeers) {
      values.add(Windows.position(whole));
    }
    Relation framed = rows.project(values);
    // A range cannot be sorted by more keys. But the engine sorts once for all calls, by the
    // longest
    // order among those whose values are used, and that of a row's position leaves no ties.
    return listsPeers
        ? Windows.failingIf(
            framed,
            Scalar.test(
                ScalarFunction.LESS, framed.field(values.size() - 1), Conditions.integer(1)))
        : framed;
  }

  private Relation withPartitions(Relation rows, List<Relation.SortKey> ties) {
    List<WindowAggregate> joined = new ArrayList<>();
    aggregates.forEach(
        (name, aggregate) -> {
          if (aggregate.isJoined()) {
            columns.put(name, rows.types().size() + joined.size());
            joined.add(aggregate);
          }
        });
    return joined.isEmpty() ? rows : WindowAggregate.join(rows, joined, ties);
  }

  private Relation output(Relation rows) {
    List<Attribute> names = new ArrayList<>(Scala.list(operator.child().output()));
    names.addAll(columns.keySet());
    List<Scalar> known = new ArrayList<>(input.fields());
    columns.values().forEach(column -> known.add(rows.field(column)));
    List<Scalar> output = new ArrayList<>(input.fields());
    output.addAll(scopes.over(names, known).translateAll(results));
    return rows.project(output);
  }
}
