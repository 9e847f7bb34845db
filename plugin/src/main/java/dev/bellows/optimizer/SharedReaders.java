package dev.bellows.optimizer;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import scala.collection.immutable.Seq;

/**
 * Plans the readers of {@link SharedWork} without Spark's own Bloom filters. Spark takes each
 * reader for a table as large as the product of the joined ones, and would run a job to filter it.
 */
final class SharedReaders extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Filter filter) || !readsSharedWork(filter.child())) {
      return Scala.seq(List.of());
    }
    List<Expression> rest =
        Logic.conjuncts(filter.condition()).stream()
            .filter(test -> !(test instanceof BloomFilterMightContain))
            .toList();
    return Scala.seq(List.of(new FilterExec(Logic.all(rest), planLater(filter.child()))));
  }

  private static boolean readsSharedWork(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      return readsSharedWork(stage.logicalPlan());
    }
    return plan instanceof Project project
        ? readsSharedWork(project.child())
        : SharedWork.isShuffle(plan);
  }
}
