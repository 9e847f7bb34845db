package dev.bellows.translate;

import dev.bellows.aggregate.VectorKernel;
import dev.bellows.columnar.NestedTypes;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import io.substrait.proto.SortField.SortDirection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;

/**
 * Translates the expressions of one operator, given what its input attributes stand for. What the
 * engine cannot compute exactly becomes a call to Spark's code.
 */
final class Expressions {
  /** It is valid while the fragment keeps the calls that it had then. */
  private record Translated(Scalar value, int sparkCalls, int kernelCalls, int callCount) {}

  /** It holds again at that depth or below, and with as little freedom to call Spark. */
  private record Refused(UnsupportedPlanException reason, int depth, boolean mayCallSpark) {}

  private final Map<ExprId, Scalar> scope = new HashMap<>();
  private final Scopes shared;
  private final BooleanSupplier repeatsValues;

  /** A kernel needs the same arguments as the engine's rule that gave up before it. */
  private final IdentityHashMap<Expression, Translated> translated = new IdentityHashMap<>();

  /** Without this, each function above one that is refused would double the attempts. */
  private final IdentityHashMap<Expression, Refused> refused = new IdentityHashMap<>();

  private final Set<Expression> termsOfFilter = Trees.identitySet(List.of());
  private int depth;
  private int callsMade;
  private int kernelsCalled;
  private boolean mayCallSpark = true;

  Expressions(
      List<? extends NamedExpression> names,
      List<Scalar> values,
      Scopes shared,
      BooleanSupplier repeatsValues) {
    this.repeatsValues = repeatsValues;
    this.shared = shared;
    for (int i = 0; i < names.size(); i++) {
      scope.putIfAbsent(names.get(i).exprId(), values.get(i));
    }
  }

  /** The result has the type that {@link Types#of} gives for the expression's. */
  Scalar translate(Expression expression) {
    if (expression instanceof Alias alias) {
      return translate(alias.child());
    }
    Optional<Scalar> reached = Extractions.reach(expression, this);
    if (reached.isPresent()) {
      return reached.get();
    }
    Translated known = translated.get(expression);
    if (known != null) {
      callsMade += known.sparkCalls();
      kernelsCalled += known.kernelCalls();
      return known.value();
    }
    int earlierCalls = callsMade;
    int earlierKernels = kernelsCalled;
    Scalar value = SignedZeros.guard(expression, computeUnlessRefused(expression), shared);
    translated.put(
        expression,
        new Translated(
            value, callsMade - earlierCalls, kernelsCalled - earlierKernels, shared.callCount()));
    return value;
  }

  /** For the body of a lambda, which has these names besides the columns. */
  Scalar translateWith(
      List<? extends NamedExpression> names, List<Scalar> values, Expression body) {
    Expressions inner = new Expressions(names, values, shared, repeatsValues);
    scope.forEach(inner.scope::putIfAbsent);
    inner.depth = depth;
    inner.mayCallSpark = mayCallSpark;
    Scalar value = inner.translate(body);
    callsMade += inner.callsMade;
    kernelsCalled += inner.kernelsCalled;
    return value;
  }

  /** Whether many rows may share one value, which the engine then holds once. */
  boolean repeatsValues() {
    return repeatsValues.getAsBoolean();
  }

  /** A subquery's value, or else the expression. */
  Expression bind(Expression expression) {
    return shared.bind(expression);
  }

  private Scalar computeUnlessRefused(Expression expression) {
    Refused before = refused.get(expression);
    if (before != null && depth >= before.depth() && (before.mayCallSpark() || !mayCallSpark)) {
      throw before.reason();
    }
    try {
      return compute(bind(expression));
    } catch (UnsupportedPlanException reason) {
      refused.put(expression, new Refused(reason, depth, mayCallSpark));
      throw reason;
    }
  }

  private Scalar compute(Expression bound) {
    if (bound instanceof Literal literal
        && (literal.value() == null || Types.isComparable(literal.dataType()))) {
      return Scalar.of(Types.constant(literal.dataType(), literal.value()));
    }
    Scalar.checkDepth(depth + 1);
    int earlierCalls = shared.callCount();
    depth++;
    try {
      if (UserCode.isIn(bound) && !(bound instanceof And || bound instanceof Or)) {
        // The engine's form of a function may compute its arguments twice.
        throw new UnsupportedPlanException(FunctionTable.nameOf(UserCode.firstIn(bound)));
      }
      return FunctionTable.translate(bound, this);
    } catch (UnsupportedPlanException reason) {
      forgetCallsAfter(earlierCalls);
      return callSpark(bound, reason);
    } finally {
      depth--;
    }
  }

  private void forgetCallsAfter(int count) {
    if (shared.callCount() > count) {
      shared.keepFirstCalls(count);
      translated.values().removeIf(known -> known.callCount() > count);
    }
  }

  /** For the condition of a filter. */
  Scalar filter(Expression condition) {
    termsOfFilter.addAll(condition instanceof And and ? Chains.links(and) : List.of(condition));
    return translate(condition);
  }

  /** Whether a row is dropped unless this very expression is true. */
  boolean isTermOfFilter(Expression expression) {
    return termsOfFilter.contains(expression);
  }

  /** For a value by which rows are grouped. */
  Scalar groupKey(Expression expression) {
    return NestedTypes.equalsByBytes(expression.dataType())
        ? translate(expression)
        : key(expression);
  }

  /** For a value by which rows are joined. In Spark, nulls within nested keys equal each other. */
  Scalar joinKey(Expression expression) {
    return shared.packed(groupKey(expression));
  }

  /** For a value by which rows are sorted. */
  Scalar key(Expression expression) {
    Types.ofKey(expression.dataType());
    return translate(expression);
  }

  /** The items are expressions, though {@code NamedExpression} does not say so in Java. */
  List<Scalar> translateAll(List<?> expressions) {
    return expressions.stream().map(item -> translate((Expression) item)).toList();
  }

  List<Scalar> keys(List<?> expressions) {
    return expressions.stream().map(item -> key((Expression) item)).toList();
  }

  List<Relation.SortKey> order(List<SortOrder> order) {
    return order.stream()
        .map(key -> new Relation.SortKey(key(key.child()), direction(key)))
        .toList();
  }

  List<Scalar> arguments(Expression call) {
    return translateAll(Scala.list(call.children()));
  }

  /** Grows with each expression that is left to Spark's code. */
  int callsMade() {
    return callsMade;
  }

  /** Why Spark's code got the latest of those. */
  UnsupportedPlanException latestReason() {
    List<SparkCall> calls = shared.calls().stream().filter(call -> !call.hasKernel()).toList();
    return new UnsupportedPlanException(calls.get(calls.size() - 1).reason());
  }

  /** Grows with each expression that a kernel computes. */
  int kernelsCalled() {
    return kernelsCalled;
  }

  /**
   * Gives one function to its entry's kernel, over arguments that the engine computes. Throws the
   * reason if the kernel does not take this form of it.
   */
  Scalar callKernel(Expression call) {
    ValueType type = Types.of(call.dataType());
    if (!call.deterministic()) {
      throw new UnsupportedPlanException(FunctionTable.nameOf(call));
    }
    List<Expression> inputs = new ArrayList<>();
    Expression bound = KernelCalls.bind(call, shared::bind, inputs);
    FunctionTable.kernel(bound);
    List<Scalar> arguments = translateAll(inputs);
    kernelsCalled++;
    return shared.callKernel(bound, arguments, type);
  }

  /** For a kernel that gives a value's size in bytes. */
  Scalar measure(VectorKernel kernel, Scalar value) {
    return shared.callKernel(kernel, List.of(value), ValueType.Simple.INT64);
  }

  /**
   * Leaves an expression to Spark's code, which then skips within it just what Spark would. Only
   * the arguments that kernels are faster at are computed first. Throws the reason if that cannot
   * be done either.
   */
  Scalar callSpark(Expression expression, UnsupportedPlanException reason) {
    ValueType type = Types.of(expression.dataType());
    if (!mayCallSpark
        || !expression.deterministic()
        || Trees.levels(expression) > Scalar.MAX_DEPTH) {
      throw reason;
    }
    IdentityHashMap<Expression, Scalar> computed = new IdentityHashMap<>();
    computeFastArguments(expression, computed);
    List<Scalar> arguments = new ArrayList<>();
    Expression bound =
        Trees.rewrite(
            expression,
            part -> {
              Optional<Scalar> reached =
                  Optional.ofNullable(computed.get(part)).or(() -> Extractions.reach(part, this));
              if (reached.isEmpty()) {
                return shared.bind(part);
              }
              Scalar value = reached.get();
              if (!arguments.contains(value)) {
                arguments.add(value);
              }
              // The engine may call before the filter that lets Spark take a column for not null.
              return new BoundReference(arguments.indexOf(value), part.dataType(), true);
            });
    if (Trees.nodes(bound).stream()
        .anyMatch(part -> part instanceof Unevaluable || part instanceof PlanExpression<?>)) {
      throw reason;
    }
    callsMade++;
    return shared.call(bound, arguments, type, String.valueOf(reason.getMessage()));
  }

  private void computeFastArguments(Expression call, IdentityHashMap<Expression, Scalar> computed) {
    for (Expression argument : EagerArguments.of(call)) {
      Optional<Scalar> value =
          EagerArguments.mayMove(argument) ? withKernelsAlone(argument) : Optional.empty();
      value.ifPresentOrElse(
          fast -> computed.put(argument, fast), () -> computeFastArguments(argument, computed));
    }
  }

  /** Empty unless it takes a kernel and none of Spark's code, and leaves room for its readers. */
  private Optional<Scalar> withKernelsAlone(Expression expression) {
    int earlierCalls = shared.callCount();
    int earlierSparkCalls = callsMade;
    int earlierKernels = kernelsCalled;
    mayCallSpark = false;
    try {
      Scalar value = translate(expression);
      if (kernelsCalled > earlierKernels
          && callsMade == earlierSparkCalls
          && value.depth() < Scalar.MAX_DEPTH / 2) {
        return Optional.of(value);
      }
    } catch (UnsupportedPlanException e) {
      // Spark's code takes this part too.
    } finally {
      mayCallSpark = true;
    }
    forgetCallsAfter(earlierCalls);
    return Optional.empty();
  }

  /** Empty outside its lambda's body, as where Spark's code gets the whole lambda. */
  Optional<Scalar> parameter(NamedExpression variable) {
    return Optional.ofNullable(scope.get(variable.exprId()));
  }

  Scalar column(Attribute attribute) {
    Scalar value = scope.get(attribute.exprId());
    if (value == null) {
      throw new UnsupportedPlanException("the column " + attribute + ", which has no source");
    }
    return value;
  }

  private static SortDirection direction(SortOrder key) {
    boolean nullsFirst = key.nullOrdering() instanceof NullsFirst$;
    if (key.isAscending()) {
      return nullsFirst
          ? SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST
          : SortDirection.SORT_DIRECTION_ASC_NULLS_LAST;
    }
    return nullsFirst
        ? SortDirection.SORT_DIRECTION_DESC_NULLS_FIRST
        : SortDirection.SORT_DIRECTION_DESC_NULLS_LAST;
  }
}
