package dev.bellows.execution;

import dev.bellows.interop.PlannerShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.SessionShim;
import dev.bellows.interop.Trees;
import dev.bellows.settings.Settings;
import dev.bellows.translate.OrderSensitivity;
import dev.bellows.translate.Subqueries;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;
import org.apache.spark.sql.execution.adaptive.InsertAdaptiveSparkPlan;
import scala.Option;

/**
 * Runs the work of a fused fragment again with its shuffles. Its stages are native, so only the
 * tasks that meet what stopped the engine are replayed on Spark's operators.
 */
final class UnfusedReplay {
  private UnfusedReplay() {}

  /** {@code operators} are the fragment's, with the results of its subqueries. */
  static RDD<InternalRow> rows(BellowsFusedExec fused, SparkPlan operators, Subqueries results) {
    // Only from its logical plan does it get AQE, which may drop the side of a join that holds the
    // error.
    return logicalPlan(fused)
        .map(query -> withScalars(query, results))
        .filter(
            query ->
                Trees.nodes(query).stream().allMatch(OrderSensitivity::hasRepeatableSubqueries))
        .map(query -> rows(fused, query))
        .orElseGet(() -> onSpark(fused, operators));
  }

  /** This runs the subqueries that it holds again. */
  static RDD<InternalRow> rows(BellowsFusedExec fused, LogicalPlan query) {
    var session = fused.session().cloneSession();
    Settings.forbidFusing(session.sessionState().conf());
    return session.withActive(() -> adaptive(query, session).execute());
  }

  static Optional<LogicalPlan> logicalPlan(BellowsFusedExec fused) {
    return Scala.optional(fused.operators().getTagValue(SparkPlan.LOGICAL_PLAN_TAG()));
  }

  private static LogicalPlan withScalars(LogicalPlan query, Subqueries results) {
    return query.transformAllExpressions(
        Scala.<Expression>rule(part -> part instanceof ScalarSubquery ? results.bind(part) : part));
  }

  private static RDD<InternalRow> onSpark(BellowsFusedExec fused, SparkPlan operators) {
    var session = fused.session().cloneSession();
    Settings.disable(session.sessionState().conf());
    return session.withActive(() -> prepare(operators, session, Option.empty()).execute());
  }

  private static SparkPlan adaptive(LogicalPlan query, SparkSession session) {
    AdaptiveExecutionContext context =
        new AdaptiveExecutionContext(
            SessionShim.classic(session),
            session.sessionState().executePlan(query, CommandExecutionMode.SKIP()));
    return prepare(
        PlannerShim.plan(session, query),
        session,
        Option.apply(new InsertAdaptiveSparkPlan(context)));
  }

  private static SparkPlan prepare(
      SparkPlan plan, SparkSession session, Option<InsertAdaptiveSparkPlan> adaptive) {
    SparkPlan prepared = plan;
    for (Rule<SparkPlan> rule :
        Scala.list(
            QueryExecution$.MODULE$.preparations(SessionShim.classic(session), adaptive, false))) {
      prepared =
          rule instanceof ApplyColumnarRulesAndInsertTransitions && adaptive.isEmpty()
              ? new ApplyColumnarRulesAndInsertTransitions(Scala.seq(List.of()), false)
                  .apply(prepared)
              : rule.apply(prepared);
    }
    return prepared;
  }
}
