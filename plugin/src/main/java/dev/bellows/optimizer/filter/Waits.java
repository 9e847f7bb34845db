package dev.bellows.optimizer.filter;

import dev.bellows.interop.Trees;
import dev.bellows.settings.ExecutionPolicy;
import dev.bellows.settings.OptimizerSettings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/** Which tables wait for which stages, in one round of planning. Never in a circle. */
final class Waits {
  private final Stages stages;
  private final ExecutionPolicy policy;
  private final IdentityHashMap<SparkPlan, Set<SparkPlan>> awaitedTables = new IdentityHashMap<>();
  private final IdentityHashMap<SparkPlan, String> reasons = new IdentityHashMap<>();

  Waits(Stages stages, ExecutionPolicy policy) {
    this.stages = stages;
    this.policy = policy;
  }

  /** False if the table may not wait for this stage. */
  boolean add(SparkPlan table, SparkPlan stage, String reason) {
    if (policy == ExecutionPolicy.ALL_AT_ONCE
        || !ScanBarrier.mayHold(table)
        || dependsOn(stage, table)) {
      return false;
    }
    awaitedTables
        .computeIfAbsent(table, same -> Trees.identitySet(List.of()))
        .addAll(stages.tablesIn(stage));
    reasons.putIfAbsent(table, reason);
    return true;
  }

  /** Holds back the probe side of a join, as far as the policy says. */
  void addForBuildSide(BaseJoinExec join) {
    boolean buildsLeft =
        join instanceof HashJoin hash
            ? hash.buildSide() instanceof BuildLeft$
            : (join.joinType() instanceof InnerLike || join.joinType() instanceof RightOuter$)
                && stages.bytes(join.left()) < stages.bytes(join.right());
    SparkPlan build = buildsLeft ? join.left() : join.right();
    SparkPlan probe = buildsLeft ? join.right() : join.left();
    for (SparkPlan stage :
        Stages.stagesIn(build).stream().filter(stage -> !Stages.isFinished(stage)).toList()) {
      if (policy == ExecutionPolicy.PHASED) {
        Stages.stagesIn(probe)
            .forEach(
                later ->
                    stages
                        .tablesIn(later)
                        .forEach(table -> add(table, stage, "the build side of its join")));
      } else if (mayBecomeBroadcast(join, build, probe)) {
        Stages.stagesIn(probe).stream()
            .flatMap(shuffle -> Trees.children(shuffle).stream())
            .flatMap(below -> tablesInStage(below).stream())
            .forEach(
                table -> add(table, stage, "a small side, whose broadcast would save its shuffle"));
      }
    }
  }

  Optional<String> reason(SparkPlan table) {
    return Optional.ofNullable(reasons.get(table));
  }

  private boolean mayBecomeBroadcast(BaseJoinExec join, SparkPlan build, SparkPlan probe) {
    return join instanceof ShuffledJoin
        && !(join.joinType() instanceof FullOuter$)
        && stages.bytes(build) <= build.conf().autoBroadcastJoinThreshold()
        && stages.rows(probe)
            >= Math.max(OptimizerSettings.minRows(build.conf()), 10 * stages.rows(build));
  }

  private static List<SparkPlan> tablesInStage(SparkPlan plan) {
    if (Stages.isStage(plan)) {
      return List.of();
    }
    return Stages.isTable(plan)
        ? List.of(plan)
        : Trees.children(plan).stream().flatMap(child -> tablesInStage(child).stream()).toList();
  }

  private boolean dependsOn(SparkPlan stage, SparkPlan table) {
    Set<SparkPlan> reached = Trees.identitySet(stages.tablesIn(stage));
    Deque<SparkPlan> pending = new ArrayDeque<>(reached);
    while (!pending.isEmpty()) {
      awaitedTables.getOrDefault(pending.pop(), Set.of()).stream()
          .filter(reached::add)
          .forEach(pending::add);
    }
    return reached.contains(table);
  }
}
