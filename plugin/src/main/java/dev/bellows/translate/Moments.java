package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.Window;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataTypes;

/**
 * Variance, skewness, correlation and their kin. Each buffer holds some of the engine's {@link
 * AggregateFunction#MOMENTS}, and Spark's own formula makes the result of them.
 *
 * @param layout the position among the moments of each column of the buffer
 * @param swaps whether the second argument is the first variable
 */
record Moments(DeclarativeAggregate function, List<Integer> layout, boolean swaps, Scopes scopes)
    implements Aggregator {
  private static final int PAIRED_MOMENTS = 6;
  private static final int PRODUCTS = 3;
  private static final Scalar ZERO = number(0);

  /** Below this, the squares of distances that are not zero may be. */
  private static final double TINY = 1e-140;

  static Moments of(DeclarativeAggregate function, Scopes scopes) {
    int columns = function.aggBufferAttributes().size();
    return new Moments(function, IntStream.range(0, columns).boxed().toList(), false, scopes);
  }

  /** Its buffer is that of a covariance, and then that of the second argument's variance. */
  static Moments ofRegression(DeclarativeAggregate function, Scopes scopes) {
    List<Expression> pair =
        List.of(Columns.fresh(DataTypes.DoubleType), Columns.fresh(DataTypes.DoubleType));
    DeclarativeAggregate probe = (DeclarativeAggregate) function.withNewChildren(Scala.seq(pair));
    if (!Trees.any(probe.updateExpressions().last(), pair.get(0)::equals)) {
      // Before Spark 3.5.2 that variance also takes the rows whose first argument is null.
      throw new UnsupportedPlanException(function.prettyName() + " on this version of Spark");
    }
    return new Moments(function, List.of(0, 1, 2, PRODUCTS, 0, 1, 4), true, scopes);
  }

  @Override
  public Scalar argument(Expression call, Expressions scope) {
    return Scalar.struct(scope.arguments(call));
  }

  @Override
  public List<Scalar> update(Scalar values, Measures measures) {
    return buffer(
        measures.add(new Relation.Measure(AggregateFunction.MOMENTS, type(), variables(values))),
        measures);
  }

  @Override
  public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
    List<Scalar> moments = new ArrayList<>();
    for (int moment = 0; moment < type().parts().size(); moment++) {
      // Squares that the buffer lacks only have to tell whether the products are zero.
      moments.add(
          layout.contains(moment)
              ? buffer.get(layout.indexOf(moment))
              : call(ScalarFunction.ABS, buffer.get(PRODUCTS)));
    }
    return buffer(
        measures.add(new Relation.Measure(AggregateFunction.POOLED_MOMENTS, type(), moments)),
        measures);
  }

  @Override
  public Scalar evaluate(List<Scalar> buffer) {
    return scopes
        .over(Scala.list(function.aggBufferAttributes()), buffer)
        .translate(function.evaluateExpression());
  }

  @Override
  public boolean needsGroups() {
    return !isPaired() && layout.size() > 3;
  }

  @Override
  public Scalar overFrame(Scalar values, Window frame) {
    if (needsGroups()) {
      throw new UnsupportedPlanException(function.prettyName() + " over a moving frame");
    }
    return evaluate(laidOut(FrameMoments.of(variables(values), frame::over)));
  }

  private boolean isPaired() {
    return function.children().size() == 2;
  }

  private ValueType type() {
    return new ValueType.Struct(
        Collections.nCopies(isPaired() ? PAIRED_MOMENTS : layout.size(), Simple.DOUBLE));
  }

  private List<Scalar> variables(Scalar values) {
    return swaps ? List.of(values.part(1), values.part(0)) : Aggregator.parts(values);
  }

  private List<Scalar> laidOut(List<Scalar> moments) {
    return layout.stream().map(moments::get).toList();
  }

  private List<Scalar> buffer(Scalar state, Measures measures) {
    List<Scalar> moments = Aggregator.parts(state).stream().map(Aggregator::orZero).toList();
    Scalar exact = Scalar.struct(isPaired() ? ofPair(moments) : ofOne(moments));
    Scalar guarded = Scalar.call(ScalarFunction.FAIL_IF, exact.type(), isExtreme(moments), exact);
    return laidOut(Aggregator.parts(measures.oncePerGroup(guarded)));
  }

  /** In Spark one value that is not finite makes every sum of distances NaN. */
  private static List<Scalar> ofOne(List<Scalar> moments) {
    List<Scalar> exact = new ArrayList<>(moments.subList(0, 2));
    moments.stream().skip(2).forEach(sum -> exact.add(tainted(sum, moments.get(1))));
    return exact;
  }

  /** Equal values give no products at all in Spark, and here rounding could leave a trace. */
  private static List<Scalar> ofPair(List<Scalar> moments) {
    Scalar x = moments.get(1);
    Scalar y = moments.get(2);
    Scalar isConstant = Conditions.any(List.of(isZero(moments.get(4)), isZero(moments.get(5))));
    Scalar products = Scalar.choose(isConstant, ZERO, moments.get(PRODUCTS));
    return List.of(
        moments.get(0),
        x,
        y,
        tainted(tainted(products, x), y),
        tainted(moments.get(4), x),
        tainted(moments.get(5), y));
  }

  /** Whether a power overflows or vanishes, at a step that depends on the formula. */
  private Scalar isExtreme(List<Scalar> moments) {
    double huge = needsGroups() ? 1e70 : 1e150;
    int variables = isPaired() ? 2 : 1;
    List<Scalar> means = moments.subList(1, 1 + variables);
    Scalar areFinite = Conditions.all(means.stream().map(Moments::isFinite).toList());
    List<Scalar> cases = new ArrayList<>();
    for (int variable = 0; variable < variables; variable++) {
      Scalar size = call(ScalarFunction.ABS, means.get(variable));
      Scalar squares = moments.get(isPaired() ? 4 + variable : 2);
      cases.add(Conditions.all(List.of(isFinite(size), isLess(number(huge), size))));
      cases.add(Conditions.all(List.of(areFinite, isLess(number(huge * huge), squares))));
      if (isPaired()) {
        Scalar hasProducts = isLess(ZERO, call(ScalarFunction.ABS, moments.get(PRODUCTS)));
        cases.add(
            Conditions.all(
                List.of(areFinite, isZero(squares), isLess(size, number(TINY)), hasProducts)));
      }
    }
    return Conditions.any(cases);
  }

  /** The sum, or NaN unless the value is finite. */
  static Scalar tainted(Scalar sum, Scalar value) {
    return call(ScalarFunction.ADD, sum, call(ScalarFunction.SUBTRACT, value, value));
  }

  static Scalar isLess(Scalar left, Scalar right) {
    return Scalar.test(ScalarFunction.LESS, left, right);
  }

  static Scalar number(double value) {
    return Scalar.of(new Constant(Simple.DOUBLE, value));
  }

  static Scalar call(ScalarFunction function, Scalar... arguments) {
    return Scalar.call(function, Simple.DOUBLE, arguments);
  }

  private static Scalar isFinite(Scalar value) {
    return isLess(call(ScalarFunction.ABS, value), number(Double.POSITIVE_INFINITY));
  }

  private static Scalar isZero(Scalar value) {
    return Scalar.test(ScalarFunction.EQUAL, value, ZERO);
  }
}
