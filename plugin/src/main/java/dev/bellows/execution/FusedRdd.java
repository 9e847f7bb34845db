package dev.bellows.execution;

import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.engine.Request;
import dev.bellows.engine.plan.Input;
import dev.bellows.interop.Scala;
import dev.bellows.scan.Slices;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import scala.Enumeration;
import scala.collection.Iterator;

/**
 * The tasks of a fused fragment. They address their result to {@code outputs} partitions of a
 * shuffle. A task that fails sends a block of no rows to each of those and to one more: the driver
 * looks at that last one, and a reader meets the others if the task fails only when run again.
 */
@SuppressWarnings("serial") // The lists are the JDK's, which serialize.
final class FusedRdd extends RDD<Block> {
  private static final long serialVersionUID = 1L;

  /** Below this, a partition is not worth a task. AQE uses the same floor. */
  private static final long MIN_PARTITION_BYTES = 1L << 20;

  private static final long FULL_PARTITION_BYTES = 256L << 20;

  /** One task's inputs, in the order of the fragment's scans. */
  record Task(int index, List<Slices> scans) implements Partition {}

  private final NativePlan plan;
  private final Request.Cores cores;
  private final int outputs;
  private final int parallelism;
  private final transient List<Task> tasks;

  FusedRdd(
      SparkContext context, NativePlan plan, Request.Cores cores, List<Task> tasks, int outputs) {
    super(context, Scala.seq(List.of()), Scala.tag(Block.class));
    this.plan = plan;
    this.cores = cores;
    this.tasks = tasks;
    this.outputs = outputs;
    parallelism = context.defaultParallelism();
  }

  static boolean marksFailure(Block block) {
    return block.rows() == 0;
  }

  @Override
  public Partition[] getPartitions() {
    return tasks.toArray(Partition[]::new);
  }

  // Several threads give rows in any order, and the order decides their partitions.
  @Override
  public Enumeration.Value getOutputDeterministicLevel() {
    return cores == Request.Cores.ALL
        ? DeterministicLevel.INDETERMINATE()
        : DeterministicLevel.UNORDERED();
  }

  @Override
  public Iterator<Block> compute(Partition partition, TaskContext context) {
    List<Slices> scans = ((Task) partition).scans();
    Optional<BlockBuffer> result =
        plan.attempt(
            context, cores, (engine, files) -> scans.stream().<Input>map(files::open).toList());
    if (result.isEmpty()) {
      return Scala.iterator(
          IntStream.rangeClosed(0, outputs)
              .mapToObj(i -> new Block(i, new byte[Block.HEADER_BYTES]))
              .iterator());
    }
    Iterator<Block> blocks = Scala.iterator(result.get().iterator());
    return cores == Request.Cores.ALL
        ? inRuns(blocks, result.get())
        : blocks.map(block -> new Block(partition.index(), block.bytes()));
  }

  /** Cuts the result into consecutive runs, which keeps its order and spreads later work. */
  private Iterator<Block> inRuns(Iterator<Block> blocks, BlockBuffer result) {
    long bytes = result.rowFormatBytes();
    long wanted =
        Math.max(bytes / FULL_PARTITION_BYTES, Math.min(parallelism, bytes / MIN_PARTITION_BYTES));
    long rowsPerRun = result.rows() / Math.max(1, Math.min(outputs, wanted)) + 1;
    long[] rowsSoFar = {0};
    return blocks.map(
        block -> {
          int run = (int) (rowsSoFar[0] / rowsPerRun);
          rowsSoFar[0] += block.rows();
          return new Block(run, block.bytes());
        });
  }
}
