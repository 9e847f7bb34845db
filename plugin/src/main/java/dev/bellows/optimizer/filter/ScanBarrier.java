package dev.bellows.optimizer.filter;

import dev.bellows.interop.Scala;
import dev.bellows.interop.ScanShim;
import dev.bellows.interop.Trees;
import dev.bellows.settings.ExecutionPolicy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.concurrent.Future;

/**
 * Keeps the stage of one scan from starting. AQE plans again whenever a stage ends, and a hold ends
 * like a stage, so that it can wake AQE when the cores have nothing to do.
 */
public final class ScanBarrier {
  /** On the scan's logical plan, which outlives each physical one. */
  private static final TreeNodeTag<ScanBarrier> HOLD = new TreeNodeTag<>("bellows.hold");

  private static final Duration POLL = Duration.ofMillis(50);

  /** No event tells AQE of a stage that it took finished from a subquery, so it must look again. */
  private static final Duration MAX_STANDSTILL = Duration.ofMillis(150);

  private static final Duration MAX_IDLE = Duration.ofSeconds(2);

  /** In an application that is never idle, this ends a hold whose plan AQE has given up. */
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);

  private final CompletableFuture<@Nullable Broadcast<Object>> ended = new CompletableFuture<>();
  private final AtomicBoolean watched = new AtomicBoolean();
  private final ExecutionPolicy policy;

  private volatile Duration idle;

  /** It ended only to wake AQE, and another may follow it. */
  private volatile boolean renewable;

  private ScanBarrier(ExecutionPolicy policy, Duration idle) {
    this.policy = policy;
    this.idle = idle;
  }

  static boolean mayHold(SparkPlan table) {
    return table.logicalLink().isDefined()
        && existing(table).filter(hold -> hold.ended.isDone() && !hold.renewable).isEmpty();
  }

  /** The table, with a sibling that AQE takes for an unfinished stage. */
  static SparkPlan keepWaiting(SparkPlan table, ExecutionPolicy policy) {
    ScanBarrier hold =
        existing(table)
            .map(last -> last.renewable ? new ScanBarrier(policy, last.idle) : last)
            .orElseGet(() -> new ScanBarrier(policy, Duration.ZERO));
    table.logicalLink().get().setTagValue(HOLD, hold);
    SparkPlan signal = new BellowsSignalExec(hold, ScanShim.noRows());
    signal.setLogicalLink(new OneRowRelation());
    return new BellowsWaitExec(table, signal);
  }

  /** Also in the running plan, should AQE prefer that to the new one. */
  static void release(SparkPlan table) {
    existing(table).ifPresent(hold -> hold.ended.complete(null));
  }

  public static SparkPlan removeAll(SparkPlan plan) {
    return Trees.rewritePlan(
        plan, node -> node instanceof BellowsWaitExec wait ? wait.left() : node);
  }

  public CompletableFuture<@Nullable Broadcast<Object>> ended() {
    return ended;
  }

  /** Starts to watch the cores. */
  public Future<@Nullable Broadcast<Object>> await(SparkContext context) {
    if (!watched.getAndSet(true)) {
      watch(context, Duration.ZERO, Duration.ZERO);
    }
    return Scala.future(ended);
  }

  private static Optional<ScanBarrier> existing(SparkPlan table) {
    return Scala.optional(table.logicalLink())
        .flatMap(link -> Scala.optional(link.getTagValue(HOLD)));
  }

  private void watch(SparkContext context, Duration waited, Duration standstill) {
    if (ended.isDone() || idle.compareTo(MAX_IDLE) >= 0 || waited.compareTo(MAX_WAIT) >= 0) {
      ended.complete(null);
    } else if (standstill.compareTo(MAX_STANDSTILL) >= 0) {
      renewable = true;
      ended.complete(null);
    } else {
      CompletableFuture.delayedExecutor(POLL.toMillis(), TimeUnit.MILLISECONDS)
          .execute(
              () -> {
                int running = runningTasks(context);
                boolean isIdle =
                    running == 0
                        || (policy != ExecutionPolicy.PHASED
                            && 2 * running <= context.taskScheduler().defaultParallelism());
                idle = isIdle ? idle.plus(POLL) : Duration.ZERO;
                watch(
                    context,
                    waited.plus(POLL),
                    running == 0 ? standstill.plus(POLL) : Duration.ZERO);
              });
    }
  }

  private static int runningTasks(SparkContext context) {
    return context.taskScheduler() instanceof TaskSchedulerImpl scheduler
        ? Scala.list(scheduler.runningTasksByExecutors().values()).stream()
            .mapToInt(Integer.class::cast)
            .sum()
        : 0;
  }

  @Override
  public String toString() {
    return policy.toString();
  }
}
