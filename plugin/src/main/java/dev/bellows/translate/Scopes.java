package dev.bellows.translate;

import dev.bellows.aggregate.VectorKernel;
import dev.bellows.columnar.NestedTypes;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;

/** What all expressions of one fragment share: its subqueries, and its calls to Spark's code. */
final class Scopes {
  private static final String NESTED_FORMAT = "Spark's format for structs, arrays and maps";

  private final Subqueries subqueries;
  private final List<SparkCall> calls = new ArrayList<>();

  Scopes(Subqueries subqueries) {
    this.subqueries = subqueries;
  }

  Expressions over(List<? extends NamedExpression> names, List<Scalar> values) {
    return new Expressions(names, values, this, () -> false);
  }

  /** For a join's condition, which sees each row beside many others. */
  Expressions overPairs(List<? extends NamedExpression> names, List<Scalar> values) {
    return new Expressions(names, values, this, () -> true);
  }

  /** For expressions over the output of a plan, of which this is the translation. */
  Expressions over(SparkPlan plan, Relation relation) {
    return new Expressions(
        Scala.list(plan.output()), relation.fields(), this, () -> repeatsValues(plan));
  }

  private static boolean repeatsValues(SparkPlan plan) {
    return plan instanceof BaseJoinExec
        || plan instanceof GenerateExec
        || plan instanceof WindowExec
        || (!(plan instanceof BaseAggregateExec)
            && Trees.children(plan).stream().anyMatch(Scopes::repeatsValues));
  }

  Expression bind(Expression expression) {
    return subqueries.bind(expression);
  }

  List<SparkCall> calls() {
    return List.copyOf(calls);
  }

  int callCount() {
    return calls.size();
  }

  Scalar call(Expression bound, List<Scalar> arguments, ValueType type, String reason) {
    SparkCall call = new SparkCall(bound, typesOf(arguments), type, false, reason);
    return Scalar.callback(numberOf(call), type, arguments, UserCode.isIn(bound));
  }

  Scalar callKernel(Expression bound, List<Scalar> arguments, ValueType type) {
    SparkCall call =
        new SparkCall(bound, typesOf(arguments), type, true, FunctionTable.nameOf(bound));
    return Scalar.callback(numberOf(call), type, arguments, false);
  }

  Scalar callKernel(VectorKernel kernel, List<Scalar> arguments, ValueType type) {
    SparkCall call =
        new SparkCall(kernel.asExpression(), typesOf(arguments), type, true, "an aggregate");
    return Scalar.callback(numberOf(call), type, arguments, false);
  }

  private static List<ValueType> typesOf(List<Scalar> values) {
    return values.stream().map(Scalar::type).toList();
  }

  /** See {@link NestedTypes} for the two forms. Any other value is left as it is. */
  Scalar packed(Scalar value) {
    return value.type() instanceof ValueType.Nested
        ? converted(value, value.type(), ValueType.Simple.BINARY)
        : value;
  }

  /** The rows of a plan in the types of its output, where a list's buffer is Spark's bytes. */
  Relation asOutputOf(SparkPlan plan, Relation rows) {
    List<ValueType> wanted = Types.of(plan);
    List<Scalar> columns = new ArrayList<>();
    for (Scalar value : rows.fields()) {
      columns.add(wanted.get(columns.size()) == ValueType.Simple.BINARY ? packed(value) : value);
    }
    return rows.project(columns);
  }

  /**
   * Picks one of several values. The engine does so through their sort keys if they are nested, and
   * those have no -0.0.
   */
  Scalar chosen(Scalar value, UnaryOperator<Scalar> choice) {
    return value.type() instanceof ValueType.Nested && value.type().holdsFloats()
        ? opened(choice.apply(packed(value)), value.type())
        : choice.apply(value);
  }

  Scalar opened(Scalar value, ValueType type) {
    return value.type().equals(type) ? value : converted(value, type, type);
  }

  private Scalar converted(Scalar value, ValueType open, ValueType result) {
    return call(
        new BoundReference(0, NestedTypes.layout(open), true),
        List.of(value),
        result,
        NESTED_FORMAT);
  }

  /** Equal calls get one number, so that the engine sees which work is repeated. */
  private int numberOf(SparkCall call) {
    for (int number = 0; number < calls.size(); number++) {
      SparkCall earlier = calls.get(number);
      // Spark's literals of [0.0] and [-0.0] are equal, and differ only in their hash codes.
      if (earlier.expression().equals(call.expression())
          && earlier.expression().hashCode() == call.expression().hashCode()
          && earlier.hasKernel() == call.hasKernel()
          && earlier.argumentTypes().equals(call.argumentTypes())
          && earlier.resultType().equals(call.resultType())) {
        return number;
      }
    }
    calls.add(call);
    return calls.size() - 1;
  }

  void keepFirstCalls(int count) {
    calls.subList(count, calls.size()).clear();
  }
}
