package dev.bellows.optimizer.estimate;

import dev.bellows.interop.Trees;
import dev.bellows.scan.TableRelation;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/** What a plan costs to run, in rows read from Parquet. Good only for comparing two plans. */
public final class PlanCost {
  private static final double PARSED_ROW = 10;
  private static final double SORTED_ROW = 4;
  private static final double AGGREGATE_FUNCTION = 0.1;

  private PlanCost() {}

  public static double of(LogicalPlan plan, Estimator estimator) {
    Optional<TableEstimate> table = estimator.table(plan);
    if (table.isPresent()) {
      return table.get().rows() * (isText(plan.collectLeaves().head()) ? PARSED_ROW : 1);
    }
    List<LogicalPlan> children = Trees.children(plan);
    double input = children.stream().mapToDouble(estimator::rows).sum();
    double own = 0;
    if (plan instanceof Join) {
      own = input + estimator.rows(plan);
    } else if (plan instanceof Aggregate aggregate) {
      own =
          input * (1 + AGGREGATE_FUNCTION * aggregate.aggregateExpressions().size())
              + 2 * estimator.rows(plan);
    } else if (plan instanceof Window || plan instanceof Sort) {
      own = input * SORTED_ROW;
    } else if (plan instanceof Expand) {
      own = estimator.rows(plan) / 2;
    }
    return own + children.stream().mapToDouble(child -> of(child, estimator)).sum();
  }

  /** Whether a leaf is files, such as CSV and JSON, that are parsed whole. */
  public static boolean isText(LogicalPlan leaf) {
    return TableRelation.find(leaf).filter(TableRelation::isText).isPresent();
  }
}
