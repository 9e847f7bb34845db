package dev.bellows.translate;

import dev.bellows.columnar.Layout;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.Window;
import dev.bellows.engine.plan.WindowFunction;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.OrderSensitivity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Lag;
import org.apache.spark.sql.catalyst.expressions.Lead;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.Seq;

/** Translates window operators. */
final class Windows {
  private static final Map<Class<?>, WindowFunction> RANKINGS =
      Map.of(
          RowNumber.class, WindowFunction.ROW_NUMBER,
          Rank.class, WindowFunction.RANK,
          DenseRank.class, WindowFunction.DENSE_RANK,
          PercentRank.class, WindowFunction.PERCENT_RANK,
          CumeDist.class, WindowFunction.CUME_DIST);

  private Windows() {}

  /** The functions that exist only over a window. */
  static Set<Class<?>> kinds() {
    Set<Class<?>> kinds = new HashSet<>(RANKINGS.keySet());
    kinds.addAll(List.of(Lead.class, Lag.class, NTile.class, NthValue.class));
    return kinds;
  }

  /** Takes a window or a group limit. */
  static Relation translate(
      SparkPlan operator, Relation input, Operators.Order order, Scopes scopes) {
    List<Relation.SortKey> keys = sparksOrder(operator, input, order, scopes);
    return operator instanceof WindowExec window
        ? calls(window, input, keys, scopes)
        : best((WindowGroupLimitExec) operator, input, scopes).sort(keys);
  }

  /** Whether it is a window that can give only 1, as the limit leaves one row of each group. */
  static boolean onlyNumbersFirstRows(SparkPlan operator, SparkPlan beneath) {
    return operator instanceof WindowExec window
        && beneath instanceof WindowGroupLimitExec limit
        && limit.limit() == 1
        && limit.rankLikeFunction() instanceof RowNumber
        && limit.partitionSpec().equals(window.partitionSpec())
        && limit.orderSpec().equals(window.orderSpec())
        && Scala.stream(window.windowExpression())
            .allMatch(
                column ->
                    column instanceof Alias alias
                        && alias.child() instanceof WindowExpression call
                        && call.windowFunction() instanceof RowNumber);
  }

  /** Such a window and its limit together. */
  static Relation firstRows(
      SparkPlan window,
      WindowGroupLimitExec limit,
      Relation input,
      Operators.Order order,
      Scopes scopes) {
    Relation rows = best(limit, input, scopes).sort(sparksOrder(window, input, order, scopes));
    List<Scalar> columns = new ArrayList<>(rows.fields());
    columns.addAll(
        Collections.nCopies(window.output().size() - columns.size(), Conditions.integer(1)));
    return rows.project(columns);
  }

  private static List<Relation.SortKey> sparksOrder(
      SparkPlan operator, Relation input, Operators.Order order, Scopes scopes) {
    return order == Operators.Order.SPARKS
        ? scopes
            .over(operator.children().head(), input)
            .order(Scala.list(operator.requiredChildOrdering().head()))
        : List.of();
  }

  /** Makes the order in which the rows arrive one that later operators can follow. */
  static Relation inStreamOrder(Relation input) {
    List<Scalar> values = new ArrayList<>(input.fields());
    values.add(position(whole(List.of(), List.of())));
    Relation numbered = input.project(values);
    return numbered
        .sort(List.of(ascending(numbered.field(input.types().size()))))
        .project(input.fields());
  }

  /** The result is sorted by the keys, which are those of the window or none. */
  private static Relation calls(
      WindowExec operator, Relation input, List<Relation.SortKey> keys, Scopes scopes) {
    Expressions scope = scopes.over(operator.child(), input);
    Window whole = whole(operator.partitionSpec(), operator.orderSpec(), scope);
    List<Attribute> names = new ArrayList<>(Scala.list(operator.child().output()));
    List<Scalar> values = new ArrayList<>(input.fields());
    List<Expression> results = new ArrayList<>();
    for (NamedExpression column : Scala.list(operator.windowExpression())) {
      results.add(
          Trees.rewrite(
              (Expression) column,
              part -> {
                if (!(part instanceof WindowExpression call)) {
                  return part;
                }
                Attribute name = Columns.fresh(call.dataType());
                names.add(name);
                values.add(call(call, whole, scope, scopes));
                return name;
              }));
    }
    List<Relation.SortKey> order = new ArrayList<>(keys);
    if (!keys.isEmpty() && OrderSensitivity.of(operator) == OrderSensitivity.CHOICE) {
      // Whoever follows this order must see ties as the window's functions did.
      Scalar position = position(whole);
      if (!values.contains(position)) {
        values.add(position);
      }
      order.add(ascending(Scalar.field(values.indexOf(position), position.type())));
    }
    Relation windowed = withRoom(input, operator, whole).project(values).sort(order);
    List<Scalar> output = new ArrayList<>(windowed.fields().subList(0, input.types().size()));
    output.addAll(scopes.over(names, windowed.fields()).translateAll(results));
    return windowed.project(output);
  }

  /** Keeps the best rows of each group, so that the others are not shuffled. */
  private static Relation best(WindowGroupLimitExec operator, Relation input, Scopes scopes) {
    Window whole =
        whole(operator.partitionSpec(), operator.orderSpec(), scopes.over(operator.child(), input));
    List<Scalar> values = new ArrayList<>(input.fields());
    values.add(ranking(operator.rankLikeFunction(), whole));
    Relation ranked = input.project(values);
    Scalar rank = ranked.field(input.types().size());
    return ranked
        .filter(
            Scalar.test(ScalarFunction.LESS_OR_EQUAL, rank, Conditions.integer(operator.limit())))
        .project(input.fields());
  }

  /** The frame is SQL's default, which the functions that ignore frames get. */
  private static Window whole(Seq<Expression> keys, Seq<SortOrder> order, Expressions scope) {
    return whole(scope.keys(Scala.list(keys)), scope.order(Scala.list(order)));
  }

  private static Window whole(List<Scalar> keys, List<Relation.SortKey> order) {
    return new Window(keys, order, Window.Unit.RANGE, OptionalLong.empty(), OptionalLong.of(0));
  }

  private static Scalar position(Window whole) {
    return whole.over(WindowFunction.ROW_NUMBER, Window.Nulls.RESPECT, ValueType.Simple.INT32);
  }

  private static Relation.SortKey ascending(Scalar value) {
    return new Relation.SortKey(
        value, io.substrait.proto.SortField.SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST);
  }

  private static Scalar call(
      WindowExpression call, Window whole, Expressions scope, Scopes scopes) {
    Expression function = call.windowFunction();
    if (function instanceof FrameLessOffsetWindowFunction shift) {
      return neighbour(shift, whole, scope);
    }
    if (function instanceof NTile tiles) {
      return whole.over(
          WindowFunction.NTILE,
          Window.Nulls.RESPECT,
          ValueType.Simple.INT32,
          scope.translate(tiles.buckets()));
    }
    if (function instanceof NthValue nth) {
      Scalar value = scope.translate(nth.input());
      return framed(call, whole)
          .over(
              WindowFunction.NTH_VALUE,
              AggregateTable.nulls(nth),
              value.type(),
              value,
              scope.translate(nth.offset()));
    }
    return function instanceof AggregateExpression aggregate
        ? aggregate(aggregate, framed(call, whole), scope, scopes)
        : ranking(function, whole);
  }

  private static Scalar ranking(Expression function, Window whole) {
    WindowFunction ranking = RANKINGS.get(function.getClass());
    if (ranking == null) {
      throw new UnsupportedPlanException("the window function " + function.prettyName());
    }
    return whole.over(ranking, Window.Nulls.RESPECT, Types.of(function.dataType()));
  }

  private static Scalar neighbour(
      FrameLessOffsetWindowFunction call, Window whole, Expressions scope) {
    long rows = distance(call.offset()).orElseThrow();
    Scalar value = scope.translate(call.input());
    if (rows == 0 && call.ignoreNulls()) {
      throw new UnsupportedPlanException(call.prettyName() + " by 0 rows that ignores nulls");
    }
    return whole.over(
        rows < 0 ? WindowFunction.LAG : WindowFunction.LEAD,
        AggregateTable.nulls(call),
        value.type(),
        value,
        // No partition that is longer fits in Spark's buffer.
        Conditions.integer((int) Math.min(Math.abs(rows), Integer.MAX_VALUE)),
        scope.translate(defaultOf(call)));
  }

  // Its accessor is named as a keyword of Java.
  private static Expression defaultOf(FrameLessOffsetWindowFunction call) {
    return call.children().last();
  }

  private static Scalar aggregate(
      AggregateExpression call, Window window, Expressions scope, Scopes scopes) {
    if (call.isDistinct() || call.filter().isDefined()) {
      throw new UnsupportedPlanException("DISTINCT or FILTER over a window");
    }
    Aggregator aggregator = AggregateTable.of(call.aggregateFunction(), scopes);
    if (aggregator instanceof Collecting) {
      // The engine would build a list for each row, where Spark shares one among the rows of a
      // frame.
      throw new UnsupportedPlanException(call.aggregateFunction().prettyName() + " over a window");
    }
    Scalar value = aggregator.argument(call.aggregateFunction(), scope);
    if (aggregator instanceof Aggregator.Choice choice) {
      boolean first = call.aggregateFunction() instanceof First;
      return window.over(
          first ? WindowFunction.FIRST_VALUE : WindowFunction.LAST_VALUE,
          choice.nulls(),
          value.type(),
          value);
    }
    return aggregator.complete(value, window::over);
  }

  private static Window framed(WindowExpression call, Window whole) {
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    OptionalLong start = distance(frame.lower());
    OptionalLong end = distance(frame.upper());
    Window.Unit unit =
        frame.frameType() instanceof RowFrame$ ? Window.Unit.ROWS : Window.Unit.RANGE;
    return new Window(whole.partitionKeys(), whole.order(), unit, start, end);
  }

  /** Fails where the bound of a range would overflow the sort key, which Spark wraps or reports. */
  private static Relation withRoom(Relation input, WindowExec operator, Window whole) {
    long reach =
        Trees.expressions(operator).stream()
            .filter(
                part ->
                    part instanceof SpecifiedWindowFrame frame
                        && frame.frameType() instanceof RangeFrame$)
            .flatMap(frame -> Trees.children(frame).stream())
            .mapToLong(bound -> Math.abs(distance(bound).orElse(0)))
            .max()
            .orElse(0);
    if (reach == 0) {
      return input;
    }
    Scalar key = whole.order().get(0).value();
    long greatest = (1L << (Byte.SIZE * Layout.of(key.type()).width() - 1)) - 1;
    Scalar tooNear =
        Scalar.test(
            ScalarFunction.OR,
            Scalar.test(
                ScalarFunction.GREATER, key, Scalar.of(new Constant(key.type(), greatest - reach))),
            Scalar.test(
                ScalarFunction.LESS, key, Scalar.of(new Constant(key.type(), reach - greatest))));
    return input.filter(Scalar.test(ScalarFunction.FAIL_IF, tooNear, Conditions.truth(true)));
  }

  private static OptionalLong distance(Expression bound) {
    if (bound instanceof SpecialFrameBoundary) {
      return bound instanceof CurrentRow$ ? OptionalLong.of(0) : OptionalLong.empty();
    }
    if (bound.foldable()
        && bound.dataType() instanceof IntegralType
        && bound.eval(InternalRow.empty()) instanceof Number steps
        && steps.longValue() > Integer.MIN_VALUE
        && steps.longValue() <= Integer.MAX_VALUE) {
      return OptionalLong.of(steps.longValue());
    }
    throw new UnsupportedPlanException(
        "a window frame with a bound of " + bound.dataType().simpleString());
  }
}
