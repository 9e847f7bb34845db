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
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Lag;
import org.apache.spark.sql.catalyst.expressions.Lead;
import org.apache.spark.sql.catalyst.expressions.NTile;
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

  /**
   * Takes a window or a group limit.
   *
   * @param breaksTies whether ties must go by the order in which the rows arrive
   */
  static Relation translate(
      SparkPlan operator,
      Relation input,
      Operators.Order order,
      boolean breaksTies,
      Scopes scopes) {
    List<Relation.SortKey> keys = sparksOrder(operator, input, order, scopes);
    if (operator instanceof WindowExec window) {
      boolean keepsOrder =
          order == Operators.Order.SPARKS
              || (order == Operators.Order.SORTED && StatedOrder.isBeneath(operator));
      return new WindowCalls(window, input, scopes).translate(keys, breaksTies, keepsOrder);
    }
    return best((WindowGroupLimitExec) operator, breaksTies ? inStreamOrder(input) : input, scopes)
        .sort(keys);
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
    return numbered(input).project(input.fields());
  }

  /** Adds the position of each row, by which the result is sorted. */
  static Relation numbered(Relation input) {
    Relation numbered = withColumn(input, position(whole(List.of(), List.of())));
    return numbered.sort(List.of(ascending(numbered.field(input.types().size()))));
  }

  static Relation withColumn(Relation rows, Scalar value) {
    List<Scalar> values = new ArrayList<>(rows.fields());
    values.add(value);
    return rows.project(values);
  }

  static Relation failingIf(Relation rows, Scalar condition) {
    return rows.filter(Scalar.test(ScalarFunction.FAIL_IF, condition, Conditions.truth(true)));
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
  static Window whole(Seq<Expression> keys, Seq<SortOrder> order, Expressions scope) {
    return whole(scope.keys(Scala.list(keys)), scope.order(Scala.list(order)));
  }

  static Window whole(List<Scalar> keys, List<Relation.SortKey> order) {
    return new Window(keys, order, Window.Unit.RANGE, OptionalLong.empty(), OptionalLong.of(0));
  }

  static Scalar position(Window whole) {
    return whole.over(WindowFunction.ROW_NUMBER, Window.Nulls.RESPECT, ValueType.Simple.INT32);
  }

  static Relation.SortKey ascending(Scalar value) {
    return new Relation.SortKey(
        value, io.substrait.proto.SortField.SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST);
  }

  static Scalar call(WindowExpression call, Window whole, Expressions scope) {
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
    return ranking(function, whole);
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

  static Window framed(WindowExpression call, Window whole) {
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    OptionalLong start = distance(frame.lower());
    OptionalLong end = distance(frame.upper());
    Window.Unit unit =
        frame.frameType() instanceof RowFrame$ ? Window.Unit.ROWS : Window.Unit.RANGE;
    return new Window(whole.partitionKeys(), whole.order(), unit, start, end);
  }

  /** Fails where the bound of a range would overflow the sort key, which Spark wraps or reports. */
  static Relation withRoom(Relation input, WindowExec operator, Window whole) {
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
    return failingIf(input, tooNear);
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
