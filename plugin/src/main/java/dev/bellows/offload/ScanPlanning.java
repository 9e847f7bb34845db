package dev.bellows.offload;

import dev.bellows.index.IndexedScans;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.scan.FileMetadata;
import dev.bellows.scan.TableFormats;
import dev.bellows.settings.Settings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import scala.collection.immutable.Seq;

/**
 * Lets Spark plan a whole query, and then improves its scans. A strategy for scans alone would
 * never be asked beside Delta's, which takes those of every table of files.
 */
final class ScanPlanning extends SparkStrategy {
  private static final TreeNodeTag<Boolean> SEEN = new TreeNodeTag<>("bellows.scans.seen");

  private final SparkSession session;

  ScanPlanning(SparkSession session) {
    this.session = session;
  }

  /** A format looks at its log for every scan and commit, with queries too small to gain. */
  static Optional<String> obstacle(SparkPlan plan) {
    return Scala.stream(plan.collectLeaves())
            .flatMap(leaf -> Scala.optional(leaf.logicalLink()).stream())
            .anyMatch(ScanPlanning::readsLog)
        ? Optional.of("it is a query of a table's log")
        : Optional.empty();
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof ReturnAnswer root)
        || root.isStreaming()
        || root.getTagValue(SEEN).isDefined()
        || !Settings.isEnabled(session.sessionState().conf())) {
      return Scala.seq(List.of());
    }
    ReturnAnswer again = new ReturnAnswer(root.child());
    again.copyTagsFrom(root);
    again.setTagValue(SEEN, true);
    SparkPlan planned = session.sessionState().planner().plan(again).next();
    return Scala.seq(
        List.of(FileMetadata.simplify(Trees.rewritePlan(planned, IndexedScans::apply))));
  }

  private static boolean readsLog(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage stage
        ? readsLog(stage.logicalPlan())
        : TableFormats.isLog(plan) || plan.children().exists(ScanPlanning::readsLog);
  }
}
