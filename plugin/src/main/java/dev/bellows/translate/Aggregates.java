package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.interop.Scala;
import dev.bellows.plan.UserCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Translates aggregate operators in any of Spark's modes. */
public final class Aggregates {
  private Aggregates() {}

  /** Whether its output is buffers that a later aggregate merges, over any split of its input. */
  public static boolean isPartial(BaseAggregateExec aggregate) {
    return aggregate.requiredChildDistributionExpressions().isEmpty()
        && calls(aggregate).stream().allMatch(Aggregates::givesBuffer);
  }

  /** Whether {@code last} only merges what {@code first} made, so that they are one aggregate. */
  static boolean continues(BaseAggregateExec last, BaseAggregateExec first) {
    return isPartial(first)
        && calls(last).size() == calls(first).size()
        && calls(last).stream().allMatch(Aggregates::takesBuffer)
        && ids(last.groupingExpressions()).equals(ids(first.groupingExpressions()))
        && Scala.list(last.groupingExpressions()).stream().allMatch(Attribute.class::isInstance);
  }

  /** Takes its input as {@code first} does, and gives the output of {@code last}. */
  static Relation translate(
      BaseAggregateExec first, BaseAggregateExec last, Relation input, Scopes scopes) {
    Expressions scope = scopes.over(first.child(), input);
    List<Scalar> keys =
        Scala.list(first.groupingExpressions()).stream()
            .map(key -> scope.groupKey((Expression) key))
            .toList();
    Grouping measures = new Grouping(input, keys);
    List<AggregateExpression> calls = calls(first);
    List<AggregateExpression> lastCalls = calls(last);
    // Buffers are the last columns of the input, in the order of their functions.
    int nextBuffer =
        input.types().size()
            - calls.stream().filter(Aggregates::takesBuffer).mapToInt(Aggregates::bufferSize).sum();
    List<Scalar> outputs = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      outputs.add(Scalar.field(i, keys.get(i).type()));
    }
    for (int i = 0; i < calls.size(); i++) {
      AggregateExpression call = calls.get(i);
      Aggregator aggregator = AggregateTable.of(call.aggregateFunction(), scopes);
      boolean givesBuffer = givesBuffer(lastCalls.get(i));
      if (takesBuffer(call)) {
        int end = nextBuffer + bufferSize(call);
        List<Scalar> buffer = input.fields().subList(nextBuffer, end);
        outputs.addAll(
            givesBuffer
                ? aggregator.merge(buffer, measures)
                : List.of(aggregator.finish(buffer, measures)));
        nextBuffer = end;
        continue;
      }
      Scalar value = aggregator.argument(call.aggregateFunction(), scope);
      Measures rows = measures;
      if (call.filter().isDefined()) {
        Scalar filter = scope.translate(call.filter().get());
        // The engine's own filter would still compute the value for every row.
        value = Scalar.choose(filter, value, Conditions.nullOf(value.type()));
        rows = aggregator instanceof Aggregator.Choice ? measures.where(filter) : measures;
      }
      if (UserCode.isIn(call)) {
        // An aggregator may use its value several times.
        value = measures.oncePerRow(value);
      }
      outputs.addAll(
          givesBuffer ? aggregator.update(value, rows) : List.of(aggregator.complete(value, rows)));
    }
    Relation grouped = measures.aggregate().project(outputs);
    if (lastCalls.stream().anyMatch(Aggregates::givesBuffer)) {
      return grouped;
    }
    List<NamedExpression> names = new ArrayList<>(Scala.list(last.groupingExpressions()));
    names.addAll(Scala.list(last.aggregateAttributes()));
    return grouped.project(
        scopes.over(names, grouped.fields()).translateAll(Scala.list(last.resultExpressions())));
  }

  /** Whether its answer depends on the order of its input. */
  static boolean followsOrder(BaseAggregateExec aggregate) {
    return calls(aggregate).stream().anyMatch(AggregateTable::followsOrder);
  }

  /** Whether it merges buffers that only Spark's own tasks should make, one for each split. */
  public static boolean needsStages(SparkPlan operator) {
    return operator instanceof BaseAggregateExec aggregate
        && calls(aggregate).stream()
            .anyMatch(call -> takesBuffer(call) && AggregateTable.needsStages(call));
  }

  static boolean takesBuffer(AggregateExpression call) {
    return call.mode() instanceof PartialMerge$ || call.mode() instanceof Final$;
  }

  private static boolean givesBuffer(AggregateExpression call) {
    return call.mode() instanceof Partial$ || call.mode() instanceof PartialMerge$;
  }

  private static int bufferSize(AggregateExpression call) {
    return call.aggregateFunction().aggBufferAttributes().size();
  }

  private static List<AggregateExpression> calls(BaseAggregateExec aggregate) {
    return Scala.list(aggregate.aggregateExpressions());
  }

  private static List<Long> ids(scala.collection.Seq<NamedExpression> names) {
    return Scala.list(names).stream().map(name -> name.exprId().id()).toList();
  }
}
