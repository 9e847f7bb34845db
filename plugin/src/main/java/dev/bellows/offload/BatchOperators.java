package dev.bellows.offload;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Columns;
import dev.bellows.optimizer.FallibleExpressions;
import dev.bellows.python.PythonOperators;
import dev.bellows.resume.BellowsCoalesceExec;
import dev.bellows.resume.BellowsProjectExec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The operators that the engine does not run, but that have a form which takes batches and gives
 * batches: {@code coalesce(n)}, a projection, and those that exchange Arrow with Python.
 */
final class BatchOperators {
  static final String ONLY_PICKS = "it only picks columns from the Spark operator beneath it";

  private BatchOperators() {}

  static boolean has(SparkPlan operator) {
    return (operator instanceof CoalesceExec
            || operator instanceof ProjectExec
            || PythonOperators.canTakeBatches(operator))
        && ForcedFallback.of(operator).isEmpty()
        && carryTypesOf(operator)
        && carryTypesOf(operator.children().head());
  }

  /** Whether that form serves this consumer as Spark's would. It computes whole batches at once. */
  static boolean suits(SparkPlan operator, Consumer consumer) {
    if (consumer.demand() == Demand.FEW || consumer.through(operator).readsFileName()) {
      return false;
    } else if (operator instanceof CoalesceExec) {
      return true;
    } else if (operator instanceof ProjectExec) {
      return consumer.takesBatches()
          && (onlyPicksColumns(operator)
              || (consumer.demand() == Demand.ALL && !LazyErrors.threaten(operator, consumer)));
    }
    return consumer.demand() == Demand.ALL
        || PythonOperators.arguments(operator).stream().noneMatch(FallibleExpressions::anywhere);
  }

  /** That form, over a child that gives batches. */
  static SparkPlan over(SparkPlan operator, SparkPlan child) {
    SparkPlan form;
    if (operator instanceof CoalesceExec coalesce) {
      form = new BellowsCoalesceExec(coalesce.numPartitions(), child);
    } else if (operator instanceof ProjectExec project) {
      form = new BellowsProjectExec(project.projectList(), child);
    } else {
      form = PythonOperators.over(operator, child);
      Fallback.record(operator, "Python runs the function, on batches in Arrow's format");
    }
    form.copyTagsFrom(operator);
    return form;
  }

  static boolean onlyPicksColumns(SparkPlan operator) {
    return (operator instanceof ProjectExec || operator instanceof BellowsProjectExec)
        && operator
            .expressions()
            .forall(column -> Columns.withoutAlias(column) instanceof Attribute);
  }

  /** Whether batches can hold all the columns of a node. */
  static boolean carryTypesOf(SparkPlan node) {
    try {
      Types.of(node);
      return true;
    } catch (UnsupportedPlanException e) {
      return false;
    }
  }
}
