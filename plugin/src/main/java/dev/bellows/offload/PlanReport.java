package dev.bellows.offload;

import dev.bellows.change.BellowsTallyExec;
import dev.bellows.exchange.BellowsBatchesExec;
import dev.bellows.exchange.BellowsCollectExec;
import dev.bellows.exchange.BellowsShuffleExchangeExec;
import dev.bellows.exchange.NativeExec;
import dev.bellows.execution.BellowsFragmentExec;
import dev.bellows.execution.BellowsFusedExec;
import dev.bellows.interop.AdaptiveShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.filter.KeyTest;
import dev.bellows.optimizer.filter.ScanBarrier;
import dev.bellows.plan.BellowsInputExec;
import dev.bellows.plan.Notes;
import dev.bellows.resume.BellowsCoalesceExec;
import dev.bellows.resume.BellowsProjectExec;
import dev.bellows.resume.BellowsResumeExec;
import dev.bellows.settings.Switch;
import dev.bellows.task.FragmentMetrics;
import dev.bellows.text.TextScans;
import dev.bellows.translate.Operators;
import dev.bellows.translate.SparkCall;
import dev.bellows.write.BellowsWriteFilesExec;
import dev.bellows.write.BellowsWriteInputExec;
import dev.bellows.write.IcebergWrites;
import dev.bellows.write.TableWrites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/**
 * How much of a plan, with its subqueries, runs natively.
 *
 * @param readsText whether a scan of CSV or JSON has Bellows' reader, which needs no fragment
 * @param replays so far
 * @param fallbacks each operator that stays on Spark, with its reason
 * @param callbacks why Spark's code computes some expressions within the fragments
 * @param rules what each of the optimizer's rules did
 */
public record PlanReport(
    int fragments,
    boolean readsText,
    long replays,
    List<String> fallbacks,
    List<String> callbacks,
    List<String> rules) {

  /** For stages that AQE has not planned yet, it tells what they would be as things stand. */
  public static PlanReport of(SparkPlan executedPlan) {
    List<SparkPlan> fragments = new ArrayList<>();
    List<String> fallbacks = new ArrayList<>();
    List<SparkPlan> nodes = allNodes(executedPlan);
    for (SparkPlan node : nodes) {
      if (node instanceof BellowsFragmentExec || node instanceof BellowsFusedExec) {
        fragments.add(node);
      } else if (!onlyMovesRows(node)) {
        fallbacks.add(node.nodeName().strip() + ": " + reason(node));
      }
    }
    TableWrites.obstacle(executedPlan).ifPresent(why -> fallbacks.add("Delta's writer: " + why));
    long replays = fragments.stream().mapToLong(f -> FragmentMetrics.of(f).replays().value()).sum();
    List<String> callbacks =
        fragments.stream()
            .flatMap(fragment -> calls((NativeExec) fragment).stream())
            .filter(call -> !call.hasKernel() && KeyTest.in(call.expression()).isEmpty())
            .map(SparkCall::reason)
            .distinct()
            .toList();
    return new PlanReport(
        fragments.size(),
        nodes.stream().anyMatch(TextScans::isInBatches),
        replays,
        List.copyOf(fallbacks),
        callbacks,
        rules(nodes, fragments));
  }

  /** An operator has no recorded reason if the cut never came to it. */
  private static String reason(SparkPlan node) {
    return Fallback.recorded(node)
        .or(() -> Eligibility.obstacle(node))
        .orElse("no native operator reads it");
  }

  private static List<String> rules(List<SparkPlan> nodes, List<SparkPlan> fragments) {
    List<SparkPlan> operators = new ArrayList<>(nodes);
    for (SparkPlan node : nodes) {
      if (node instanceof NativeExec fragment) {
        operators.addAll(Trees.nodes(fragment.operators()));
      } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
        operators.add(adaptive.inputPlan());
      }
    }
    List<String> rules = new ArrayList<>(Notes.of(operators));
    long bypasses =
        fragments.stream()
            .mapToLong(fragment -> FragmentMetrics.of(fragment).bypasses().value())
            .sum();
    if (bypasses > 0) {
      rules.add(
          "%s: left out in %d of the tasks"
              .formatted(Switch.ADAPTIVE_AGGREGATION.title(), bypasses));
    }
    return List.copyOf(rules);
  }

  private static List<SparkCall> calls(NativeExec fragment) {
    return Operators.calls(fragment.operators(), BellowsInputExec.class::isInstance);
  }

  /** Whether Spark's code computes some expression within a fragment, for all of its rows. */
  public boolean callsSpark() {
    return !callbacks.isEmpty();
  }

  public boolean hasNativeWork() {
    return fragments > 0 || readsText;
  }

  /** Of its operators. Reports tell {@link #callsSpark} apart. */
  public boolean isFullyNative() {
    return hasNativeWork() && replays == 0 && fallbacks.isEmpty();
  }

  /** Every node once, through AQE's wrappers, reuse and subqueries. */
  public static List<SparkPlan> allNodes(SparkPlan root) {
    List<SparkPlan> nodes = new ArrayList<>(List.of(root));
    Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < nodes.size(); i++) {
      SparkPlan node = nodes.get(i);
      inner(node).stream().filter(seen::add).forEach(nodes::add);
      Scala.list(node.subqueries()).stream().filter(seen::add).forEach(nodes::add);
    }
    return nodes;
  }

  private static List<SparkPlan> inner(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      SparkPlan current = adaptive.executedPlan();
      return List.of(AdaptiveShim.hasLastStage(adaptive) ? current : forecast(adaptive, current));
    } else if (node instanceof QueryStageExec stage) {
      return List.of(stage.plan());
    } else if (node instanceof ReusedExchangeExec reused) {
      return List.of(reused.child());
    } else if (node instanceof ReusedSubqueryExec reused) {
      return List.of(reused.child());
    } else if (node instanceof BellowsTallyExec) {
      return List.of(node.children().head());
    } else if (AdaptiveShim.isEmptyRelation(node)) {
      return stagesIn(AdaptiveShim.emptied(node));
    }
    return Trees.children(node);
  }

  /** A new node takes its session from the thread, and the caller's may have none or another. */
  private static SparkPlan forecast(AdaptiveSparkPlanExec adaptive, SparkPlan current) {
    return adaptive
        .context()
        .session()
        .withActive(() -> new FragmentCutter().apply(ScanBarrier.removeAll(current)));
  }

  /** The stages that ran before AQE found a part of the plan to be empty. */
  private static List<SparkPlan> stagesIn(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      return Scala.list(stage.physicalPlan().collectLeaves()).stream()
          .filter(QueryStageExec.class::isInstance)
          .toList();
    }
    return AdaptiveShim.beneath(plan).stream().flatMap(child -> stagesIn(child).stream()).toList();
  }

  private static boolean onlyMovesRows(SparkPlan node) {
    return node instanceof AdaptiveSparkPlanExec
        || node instanceof QueryStageExec
        || node instanceof AQEShuffleReadExec
        || node instanceof ReusedExchangeExec
        || node instanceof BaseSubqueryExec
        || node instanceof BellowsShuffleExchangeExec
        || node instanceof BroadcastExchangeExec
        || node instanceof BellowsBatchesExec
        || node instanceof BellowsResumeExec
        || TextScans.isInBatches(node)
        || node instanceof BellowsTallyExec
        || node instanceof BellowsCoalesceExec
        || (node instanceof BellowsProjectExec && BatchOperators.onlyPicksColumns(node))
        || node instanceof BellowsCollectExec
        || node instanceof BellowsWriteFilesExec
        || node instanceof BellowsWriteInputExec
        || IcebergWrites.hasOurEncoder(node)
        || node instanceof DataWritingCommandExec
        || node instanceof CollectLimitExec
        || AdaptiveShim.isEmptyRelation(node)
        || node instanceof ColumnarToRowExec
        || node instanceof WholeStageCodegenExec
        || node instanceof InputAdapter;
  }
}
