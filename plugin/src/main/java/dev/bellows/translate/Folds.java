package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Lambda;
import dev.bellows.engine.plan.ListFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.ArrayAggregate;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Translates {@code aggregate}: a sum as a kernel, and any other as the engine's fold. */
final class Folds {
  /** The engine takes a step for all rows at once, which costs as much if only one is left. */
  private static final int MAX_STEPS = 128;

  private static final Set<DataType> SUMMED =
      Set.of(DataTypes.IntegerType, DataTypes.LongType, DataTypes.DoubleType);

  private Folds() {}

  /** Whether it only adds the elements to its start. */
  static boolean isPlainSum(ArrayAggregate call) {
    return isIdentity(call.finish())
        && term(call).filter(term -> Lambdas.isSame(term, parameter(call, 1))).isPresent();
  }

  static Scalar translate(ArrayAggregate call, Expressions scope) {
    Captures.checkArray(call.argument(), scope);
    Optional<Expression> term = term(call);
    if (term.isPresent() && isIdentity(call.finish())) {
      return sum(call, term.get(), scope);
    }
    if (Extractions.reach(call.argument(), scope).isEmpty()) {
      return Lambdas.withArrayComputedOnce(call, scope);
    }
    Scalar list = scope.translate(call.argument());
    if (term.isPresent()) {
      return finish(call, list, sum(call, term.get(), scope), scope);
    }
    Scalar start = scope.translate(call.zero());
    Captures captures = Captures.of((LambdaFunction) call.merge(), scope);
    if (Captures.holdsSequence(start.type())) {
      throw new UnsupportedPlanException("aggregate into an array or map");
    }
    Scalar step = Lambda.of(List.of(start.type(), list.type().parts().get(0)), captures::body);
    Scalar total =
        Scalar.call(ListFunction.REDUCE, start.type(), captures.withShortPicks(list), step, start);
    List<Scalar> limits = new ArrayList<>();
    limits.add(
        Scalar.test(
            ScalarFunction.GREATER, Extractions.length(list), Conditions.integer(MAX_STEPS)));
    if (captures.mustBeBounded()) {
      limits.add(captures.exceedBound(list));
    }
    return Scalar.choose(
        Conditions.any(limits),
        scope.callSpark(
            call, new UnsupportedPlanException("aggregate over a long array, unless it is a sum")),
        finish(call, list, total, scope));
  }

  /** What each step adds to the total, if that is all that it does. */
  private static Optional<Expression> term(ArrayAggregate call) {
    if (!(((LambdaFunction) call.merge()).function() instanceof Add add
        && SUMMED.contains(add.dataType()))) {
      return Optional.empty();
    }
    NamedLambdaVariable total = parameter(call, 0);
    boolean isLeft = Lambdas.isSame(add.left(), total);
    return Optional.of(isLeft ? add.right() : add.left())
        .filter(term -> isLeft || Lambdas.isSame(add.right(), total))
        .filter(term -> !Trees.any(term, part -> Lambdas.isSame(part, total)));
  }

  private static Scalar sum(ArrayAggregate call, Expression term, Expressions scope) {
    NamedLambdaVariable total = parameter(call, 0);
    NamedLambdaVariable element = parameter(call, 1);
    NamedLambdaVariable next = Lambdas.retyped(element, term.dataType());
    Expression add = ((LambdaFunction) call.merge()).function();
    return scope.callKernel(
        new ArrayAggregate(
            Lambdas.isSame(term, element)
                ? call.argument()
                : new ArrayTransform(call.argument(), Lambdas.of(term, element)),
            call.zero(),
            Lambdas.of(
                add.withNewChildren(Scala.seq(List.<Expression>of(total, next))), total, next),
            identity((LambdaFunction) call.finish())));
  }

  private static Scalar finish(ArrayAggregate call, Scalar list, Scalar total, Expressions scope) {
    if (isIdentity(call.finish())) {
      return total;
    }
    LambdaFunction finish = (LambdaFunction) call.finish();
    List<NamedExpression> names = Scala.list(finish.arguments());
    return Scalar.choose(
        Scalar.test(ScalarFunction.IS_NULL, list),
        Conditions.nullOf(Types.of(call.dataType())),
        Lambdas.let(total, value -> scope.translateWith(names, List.of(value), finish.function())));
  }

  private static LambdaFunction identity(LambdaFunction like) {
    return Lambdas.of(Lambdas.parameter(like, 0), Lambdas.parameter(like, 0));
  }

  private static boolean isIdentity(Expression function) {
    LambdaFunction lambda = (LambdaFunction) function;
    return Lambdas.isSame(lambda.function(), Lambdas.parameter(lambda, 0));
  }

  private static NamedLambdaVariable parameter(ArrayAggregate call, int position) {
    return Lambdas.parameter((LambdaFunction) call.merge(), position);
  }
}
