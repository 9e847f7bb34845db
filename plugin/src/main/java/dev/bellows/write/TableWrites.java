package dev.bellows.write;

import dev.bellows.interop.Scala;
import dev.bellows.settings.Settings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * A table format's query is planned apart from its write. This strategy plans nothing: it sees the
 * command first, so that the query can be told that its reader takes batches.
 */
public final class TableWrites extends SparkStrategy {
  private static final TreeNodeTag<Boolean> FEEDS_ENCODER = new TreeNodeTag<>("bellows.write.fed");
  private static final TreeNodeTag<String> OBSTACLE = new TreeNodeTag<>("bellows.write.obstacle");

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (Settings.isEnabled(SQLConf.get())) {
      DeltaWrites.watchThisThread();
      if (plan instanceof V2WriteCommand write && IcebergWrites.getsOurEncoder(plan)) {
        mark(write.query());
      }
    }
    return Scala.seq(List.of());
  }

  /** Whether Bellows' encoder reads all that this root of a query gives. */
  public static boolean feedsEncoder(SparkPlan root) {
    return WriteInput.withoutTransition(root).logicalLink().exists(TableWrites::isMarked);
  }

  /** Why Delta's own writer takes the rows of this query, if that was decided. */
  public static Optional<String> obstacle(SparkPlan executedPlan) {
    return Scala.optional(executedPlan.getTagValue(OBSTACLE));
  }

  static void mark(LogicalPlan query) {
    query.setTagValue(FEEDS_ENCODER, true);
  }

  static void recordObstacle(SparkPlan executedPlan, String reason) {
    executedPlan.setTagValue(OBSTACLE, reason);
  }

  private static boolean isMarked(LogicalPlan query) {
    return query.getTagValue(FEEDS_ENCODER).isDefined()
        || (query instanceof LogicalQueryStage stage && isMarked(stage.logicalPlan()));
  }
}
