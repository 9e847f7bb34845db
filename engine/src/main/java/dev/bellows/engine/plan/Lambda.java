package dev.bellows.engine.plan;

import io.substrait.proto.Expression;
import io.substrait.proto.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Builds the argument of a function that takes a function. Substrait refers to a parameter by the
 * number of lambdas in between, which is known only when the body is whole. Until then a parameter
 * has a negative number that only its lambda has.
 */
public final class Lambda extends Rewriter {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final int identity = COUNT.getAndIncrement() | Integer.MIN_VALUE;
  private int stepsOut;

  private Lambda() {}

  /** The result has the type of the body, which may use columns and outer lambdas' parameters. */
  public static Scalar of(List<ValueType> types, Function<List<Scalar>, Scalar> body) {
    Lambda lambda = new Lambda();
    List<Scalar> parameters = new ArrayList<>();
    for (ValueType type : types) {
      parameters.add(new Scalar(parameter(lambda.identity, parameters.size()), type, 1, 1));
    }
    Scalar value = body.apply(parameters);
    Expression.Builder expression = Expression.newBuilder();
    expression
        .getLambdaBuilder()
        .setBody(lambda.rewrite(value.substrait()))
        .getParametersBuilder()
        .setNullability(Type.Nullability.NULLABILITY_REQUIRED)
        .addAllTypes(types.stream().map(ValueType::toSubstrait).toList());
    return Scalar.over(expression, value.type(), List.of(value), 1);
  }

  public static Scalar of(ValueType type, Function<Scalar, Scalar> body) {
    return of(List.of(type), parameters -> body.apply(parameters.get(0)));
  }

  @Override
  Expression rewrite(Expression expression) {
    Expression.FieldReference field = expression.getSelection();
    if (field.getLambdaParameterReference().getStepsOut() == identity) {
      return parameter(stepsOut, field.getDirectReference().getStructField().getField());
    }
    int step = expression.hasLambda() ? 1 : 0;
    stepsOut += step;
    Expression copy = super.rewrite(expression);
    stepsOut -= step;
    return copy;
  }

  private static Expression parameter(int stepsOut, int position) {
    Expression.Builder parameter = Expression.newBuilder();
    Expression.FieldReference.Builder field = parameter.getSelectionBuilder();
    field.getLambdaParameterReferenceBuilder().setStepsOut(stepsOut);
    field.getDirectReferenceBuilder().getStructFieldBuilder().setField(position);
    return parameter.build();
  }
}
