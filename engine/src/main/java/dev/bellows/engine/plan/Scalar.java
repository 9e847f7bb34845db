package dev.bellows.engine.plan;

import io.substrait.proto.Expression;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds a Substrait expression, and refuses one that is too deep or too large for the engine.
 *
 * @param size the number of nodes once the engine has repeated the arguments that it must
 */
public record Scalar(Expression substrait, ValueType type, int depth, long size) {
  public static final int MAX_DEPTH = 48;
  public static final int MAX_SIZE = 50_000;

  /** One {@code WHEN} of a {@code CASE}. */
  public record Branch(Scalar condition, Scalar value) {}

  public Scalar {
    checkDepth(depth);
    if (size > MAX_SIZE) {
      throw new UnsupportedPlanException("an expression of more than " + MAX_SIZE + " terms");
    }
  }

  public static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new UnsupportedPlanException("an expression nested more than " + MAX_DEPTH + " deep");
    }
  }

  public static Scalar field(int index, ValueType type) {
    Expression.Builder field = Expression.newBuilder();
    field
        .getSelectionBuilder()
        .setRootReference(Expression.FieldReference.RootReference.getDefaultInstance())
        .getDirectReferenceBuilder()
        .getStructFieldBuilder()
        .setField(index);
    return new Scalar(field.build(), type, 1, 1);
  }

  public static Scalar of(Constant constant) {
    return new Scalar(
        Expression.newBuilder().setLiteral(constant.toSubstrait()).build(), constant.type(), 1, 1);
  }

  public static Scalar call(EngineFunction function, ValueType type, Scalar... arguments) {
    return call(function, type, List.of(arguments));
  }

  public static Scalar call(EngineFunction function, ValueType type, List<Scalar> arguments) {
    Expression.Builder expression = Expression.newBuilder();
    if (function == ScalarFunction.MAKE_LIST && isStandardList(type, arguments)) {
      expression
          .getNestedBuilder()
          .setNullable(true)
          .getListBuilder()
          .addAllValues(expressions(arguments));
      return over(expression, type, arguments, 1);
    }
    Call call = Call.of(function, type, arguments);
    expression
        .getScalarFunctionBuilder()
        .setFunctionReference(call.anchor())
        .setOutputType(call.type().toSubstrait())
        .addAllArguments(call.arguments())
        .addAllOptions(call.options());
    return over(expression, call.type(), arguments, function.definition().copies()).cast(type);
  }

  public static Scalar test(EngineFunction function, Scalar... arguments) {
    return call(function, ValueType.Simple.BOOLEAN, arguments);
  }

  /** Calls the {@code Callback} that a run gives under this number. */
  public static Scalar callback(
      int number, ValueType type, List<Scalar> arguments, boolean isVolatile) {
    List<Scalar> all = new ArrayList<>(List.of(of(new Constant(ValueType.Simple.INT32, number))));
    all.addAll(arguments);
    return call(isVolatile ? ScalarFunction.VOLATILE_CALLBACK : ScalarFunction.CALLBACK, type, all);
  }

  /** Evaluates a value only for the rows that reach its branch. */
  public static Scalar choose(List<Branch> branches, Scalar otherwise) {
    Expression.Builder choice = Expression.newBuilder();
    List<Scalar> parts = new ArrayList<>(List.of(otherwise));
    for (Branch branch : branches) {
      choice
          .getIfThenBuilder()
          .addIfsBuilder()
          .setIf(branch.condition().substrait)
          .setThen(branch.value().substrait);
      parts.addAll(List.of(branch.condition(), branch.value()));
    }
    choice.getIfThenBuilder().setElse(otherwise.substrait);
    return over(choice, otherwise.type, parts, 1);
  }

  public static Scalar choose(Scalar condition, Scalar value, Scalar otherwise) {
    return choose(List.of(new Branch(condition, value)), otherwise);
  }

  /** Between numbers: toward zero into an integer, half up into a decimal; fails on overflow. */
  public Scalar cast(ValueType target) {
    if (target.equals(type)) {
      return this;
    }
    Expression.Builder cast = Expression.newBuilder();
    cast.getCastBuilder()
        .setInput(substrait)
        .setType(target.toSubstrait())
        .setFailureBehavior(Expression.Cast.FailureBehavior.FAILURE_BEHAVIOR_THROW_EXCEPTION);
    return over(cast, target, List.of(this), type.isFloatingPoint() ? 2 : 1);
  }

  public Scalar in(List<Scalar> options) {
    Expression.Builder in = Expression.newBuilder();
    in.getSingularOrListBuilder().setValue(substrait).addAllOptions(expressions(options));
    List<Scalar> parts = new ArrayList<>(options);
    parts.add(this);
    return over(in, ValueType.Simple.BOOLEAN, parts, 1);
  }

  /** Three-valued, over a relation of one column. */
  public Scalar in(Relation haystack) {
    Expression.Builder in = Expression.newBuilder();
    in.getSubqueryBuilder()
        .getInPredicateBuilder()
        .addNeedles(substrait)
        .setHaystack(haystack.substrait());
    return over(in, ValueType.Simple.BOOLEAN, List.of(this), 1);
  }

  /** The field of a struct at this position, from 0. */
  public Scalar part(int position) {
    ValueType part = ((ValueType.Struct) type).parts().get(position);
    Expression.ScalarFunction call = substrait.getScalarFunction();
    if (call.getFunctionReference()
        == Functions.variants(ScalarFunction.MAKE_STRUCT).get(0).anchor()) {
      // Its first argument is its type.
      return new Scalar(
          call.getArguments(position + 1).getValue(),
          part,
          depth - 1,
          size / type.parts().size() + 1);
    }
    Expression.Builder field = Expression.newBuilder();
    field
        .getSelectionBuilder()
        .setExpression(substrait)
        .getDirectReferenceBuilder()
        .getStructFieldBuilder()
        .setField(position);
    return over(field, part, List.of(this), 1);
  }

  public static Scalar struct(List<Scalar> fields) {
    return call(
        ScalarFunction.MAKE_STRUCT,
        new ValueType.Struct(fields.stream().map(Scalar::type).toList()),
        fields);
  }

  static List<Expression> expressions(List<Scalar> scalars) {
    return scalars.stream().map(Scalar::substrait).toList();
  }

  /** The standard's list takes its type from its elements. */
  private static boolean isStandardList(ValueType type, List<Scalar> elements) {
    return type instanceof ValueType.ListOf list
        && !elements.isEmpty()
        && elements.stream().allMatch(element -> element.type.equals(list.element()));
  }

  static Scalar over(
      Expression.Builder expression, ValueType type, List<Scalar> parts, int copies) {
    int depth = 0;
    long size = 0;
    for (Scalar part : parts) {
      depth = Math.max(depth, part.depth);
      size += part.size;
    }
    return new Scalar(expression.build(), type, 1 + depth, 1 + copies * size);
  }
}
