package dev.bellows.execution;

import com.google.common.base.Throwables;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.BlockShuffle;
import dev.bellows.exchange.Router;
import dev.bellows.exchange.Routers;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.GroupPruning;
import dev.bellows.replay.OnePartition;
import dev.bellows.replay.StageReplay;
import dev.bellows.scan.Slices;
import dev.bellows.scan.TableScan;
import dev.bellows.task.FragmentMetrics;
import dev.bellows.task.FusedRdd;
import dev.bellows.task.NativePlan;
import dev.bellows.task.Spread;
import dev.bellows.translate.Operators;
import dev.bellows.translate.Subqueries;
import dev.bellows.translate.Translation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;
import scala.concurrent.duration.Duration;

/**
 * Runs a {@link BellowsFusedExec} as a job of its own, as AQE runs a stage. If a task fails, the
 * work is done again in stages, on all cores, and not as one task's work on one.
 */
public final class FusedJob {
  private static final Logger LOG = LoggerFactory.getLogger(FusedJob.class);

  private static final int ROW_BYTES_PER_FILE_BYTE = 4;

  /** Spark 3.5 has no error class for it. */
  private static final Pattern CANCELLED = Pattern.compile("(\\[\\w+] )?Job \\d+ cancelled");

  private FusedJob() {}

  /** Call it once the fragment's subqueries have started. */
  public static RDD<Block> run(BellowsFusedExec fused) throws Exception {
    Subqueries subqueries;
    SparkPlan operators;
    try {
      fused.awaitSubqueries();
      subqueries = Subqueries.finished(Scala.list(fused.subqueryList()));
      operators = Trees.mapExpressions(PartitionPruning.apply(fused.operators()), subqueries::bind);
    } catch (Exception e) {
      // Spark may never run that subquery, since AQE drops the work above an empty stage.
      Optional<LogicalPlan> query = UnfusedReplay.logicalPlan(fused);
      if (wasStopped(e) || query.isEmpty()) {
        throw e;
      }
      LOG.warn("Bellows replays a fused fragment: one of its subqueries failed");
      return replayed(fused, UnfusedReplay.rows(fused, query.get()));
    }
    Optional<RDD<Block>> result = Optional.empty();
    try {
      result = runNatively(fused, operators, translate(fused, operators, subqueries));
    } catch (UnsupportedPlanException e) {
      // A subquery's value was unknown when the fragment was planned.
      LOG.warn("Bellows replays a fused fragment: the engine does not support {}", e.getMessage());
    }
    return result.orElseGet(
        () -> replayed(fused, UnfusedReplay.rows(fused, operators, subqueries)));
  }

  private static boolean wasStopped(Exception failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof InterruptedException
                    || cause instanceof TimeoutException
                    || CANCELLED.matcher(String.valueOf(cause.getMessage())).lookingAt());
  }

  public static Translation translate(
      BellowsFusedExec fused, SparkPlan operators, Subqueries subqueries) {
    // Beside shares of a scan, a second copy of it would be the whole table in every task.
    SparkPlan pruned =
        fused.fusion() instanceof AllCores ? GroupPruning.apply(operators) : operators;
    return Operators.translate(pruned, Operators.Order.SORTED, node -> false, subqueries);
  }

  private static Optional<RDD<Block>> runNatively(
      BellowsFusedExec fused, SparkPlan operators, Translation translation) throws Exception {
    SparkContext context = fused.sparkContext();
    int shares = fused.fusion() instanceof Shares split ? split.tasks() : 1;
    Spread spread = fused.fusion() instanceof AllCores ? Spread.of(operators) : null;
    int outputs = spread == null ? shares : outputs(spread, fused);
    Router router =
        spread instanceof Spread.Hashed hashed && outputs > 1
            ? Routers.byHashOf(hashed.columns(), outputs)
            : Router.SINGLE;
    FusedRdd tasks =
        new FusedRdd(
            context,
            NativePlan.of(
                fused.operators(), translation, null, null, router, FragmentMetrics.of(fused)),
            Types.sparkTypes(fused),
            spread,
            Trees.any(operators, BaseJoinExec.class::isInstance),
            tasks(translation.leaves(), shares),
            outputs);
    BlockShuffle shuffle = new BlockShuffle(tasks, outputs + 1, fused.metrics());
    long[] bytes = await(context.submitMapStage(shuffle.dependency())).bytesByPartitionId();
    if (bytes[outputs] > 0) {
      return Optional.empty();
    }
    ShufflePartitionSpec[] parts =
        spread instanceof Spread.Hashed
            ? evenly(
                outputs,
                tasks.partitionsFor(
                    BlockShuffle.statistics(fused.metrics()).sizeInBytes().toLong()))
            : joinEmpty(bytes, outputs);
    tasks.noteFirstRun(
        parts.length > 1, new StageReplay(OnePartition.of(operators), fused.session()));
    return Optional.of(tasks.redeem(shuffle.read(parts)));
  }

  private static int outputs(Spread spread, BellowsFusedExec fused) {
    int most = fused.conf().defaultNumShufflePartitions();
    if (spread instanceof Spread.Hashed) {
      // Each batch is split among these before the size of the result is known.
      long guess =
          TableScan.bytesUnder(fused.operators())
              / (FusedRdd.FULL_PARTITION_BYTES / ROW_BYTES_PER_FILE_BYTE);
      return (int) Math.min(most, Math.max(fused.sparkContext().defaultParallelism(), guess));
    }
    return spread instanceof Spread.Sorted || fused.sparkContext().isLocal() ? most : 1;
  }

  private static ShufflePartitionSpec[] evenly(int outputs, int count) {
    ShufflePartitionSpec[] parts = new ShufflePartitionSpec[count];
    Arrays.setAll(
        parts,
        i ->
            new CoalescedPartitionSpec(
                i * outputs / count, (i + 1) * outputs / count, Option.empty()));
    return parts;
  }

  private static List<FusedRdd.Task> tasks(List<SparkPlan> scans, int shares) {
    int largest = Shares.largest(scans);
    List<List<Slices>> parts =
        IntStream.range(0, scans.size())
            .mapToObj(i -> TableScan.of(scans.get(i)).shares(i == largest ? shares : 1))
            .toList();
    return IntStream.range(0, shares)
        .mapToObj(
            task ->
                new FusedRdd.Task(
                    task, parts.stream().map(scan -> scan.get(task % scan.size())).toList()))
        .toList();
  }

  private static MapOutputStatistics await(SimpleFutureAction<MapOutputStatistics> job)
      throws Exception {
    try {
      return job.result(Duration.Inf(), null);
    } catch (InterruptedException e) {
      job.cancel();
      throw e;
    }
  }

  // An empty partition gets no task, but is still read: a second run may not leave it empty.
  private static ShufflePartitionSpec[] joinEmpty(long[] bytes, int outputs) {
    List<ShufflePartitionSpec> parts = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= outputs; end++) {
      if (end == outputs || bytes[end] > 0) {
        parts.add(new CoalescedPartitionSpec(start, end, Option.empty()));
        start = end;
      }
    }
    return parts.toArray(ShufflePartitionSpec[]::new);
  }

  private static RDD<Block> replayed(BellowsFusedExec fused, RDD<InternalRow> rows) {
    FragmentMetrics metrics = FragmentMetrics.of(fused);
    metrics.replays().add(1L);
    SparkContext context = fused.sparkContext();
    SQLMetrics.postDriverMetricUpdates(
        context,
        context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(metrics.replays())));
    return BlockRdds.fromRows(rows, fused, Router.SINGLE);
  }
}
