package dev.bellows.execution;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Shim;
import dev.bellows.interop.Trees;
import dev.bellows.plan.OrderSensitivity;
import dev.bellows.settings.Settings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;
import org.apache.spark.sql.execution.adaptive.InsertAdaptiveSparkPlan;
import scala.Option;

/** Runs the work of a fused fragment as plain Spark would. */
final class SparkReplay {
  private SparkReplay() {}

  /** {@code operators} are the fragment's, with the results of its subqueries. */
  static RDD<InternalRow> rows(BellowsFusedExec fused, SparkPlan operators) {
    var plain = fused.session().cloneSession();
    Settings.disable(plain.sessionState().conf());
    // Only from its logical plan does it get AQE, which may drop the side of a join that holds the
    // error.
    Optional<LogicalPlan> logical =
        Scala.optional(fused.operators().getTagValue(SparkPlan.LOGICAL_PLAN_TAG()))
            // That plan runs its subqueries again.
            .filter(
                query ->
                    Trees.nodes(query).stream()
                        .allMatch(OrderSensitivity::hasRepeatableSubqueries));
    return plain.withActive(
        () ->
            logical
                .map(query -> adaptive(query, plain))
                .orElseGet(() -> prepare(operators, plain, Option.empty()))
                .execute());
  }

  private static SparkPlan adaptive(LogicalPlan query, SparkSession plain) {
    AdaptiveExecutionContext context =
        new AdaptiveExecutionContext(
            Shim.classic(plain),
            plain.sessionState().executePlan(query, CommandExecutionMode.SKIP()));
    return prepare(
        Shim.plan(plain, query), plain, Option.apply(new InsertAdaptiveSparkPlan(context)));
  }

  private static SparkPlan prepare(
      SparkPlan plan, SparkSession plain, Option<InsertAdaptiveSparkPlan> adaptive) {
    SparkPlan prepared = plan;
    for (Rule<SparkPlan> rule :
        Scala.list(QueryExecution$.MODULE$.preparations(Shim.classic(plain), adaptive, false))) {
      prepared =
          rule instanceof ApplyColumnarRulesAndInsertTransitions
              ? new ApplyColumnarRulesAndInsertTransitions(Scala.seq(List.of()), false)
                  .apply(prepared)
              : rule.apply(prepared);
    }
    return prepared;
  }
}
