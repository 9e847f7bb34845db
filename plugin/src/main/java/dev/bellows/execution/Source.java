package dev.bellows.execution;

import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.columnar.Blocks;
import dev.bellows.engine.Engine;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.scan.FileSlice;
import dev.bellows.scan.ParquetRead;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.joins.HashedRelation;

/** What one task reads for one leaf of its fragment. */
sealed interface Source extends Serializable {
  /** The RDDs are those that the task's own RDD depends on for its {@link Upstream} sources. */
  Input open(TaskContext task, List<RDD<Block>> upstream, Engine engine);

  /** Parquet files. */
  record Files(ParquetRead read, List<FileSlice> slices) implements Source {
    @Override
    public Input open(TaskContext task, List<RDD<Block>> upstream, Engine engine) {
      return read.open(slices);
    }
  }

  /**
   * A partition of a shuffle. It is fetched whole before the engine starts, so the engine knows its
   * size, can read it twice, and never waits on the network or meets a fetch failure.
   */
  record Upstream(int rdd, Partition partition, List<ValueType> types) implements Source {
    @Override
    public Input open(TaskContext task, List<RDD<Block>> upstream, Engine engine) {
      BlockBuffer spool = BlockBuffer.of(task);
      Scala.iterator(upstream.get(rdd).iterator(partition, task)).forEachRemaining(spool::add);
      return batches(spool, spool.rows(), types, engine);
    }
  }

  /** The build side of a broadcast join. */
  record Shared(Broadcast<HashedRelation> relation, List<ValueType> types) implements Source {
    @Override
    public Input open(TaskContext task, List<RDD<Block>> upstream, Engine engine) {
      List<Block> blocks = BroadcastBlocks.of(relation.value(), types);
      return batches(blocks, blocks.stream().mapToLong(Block::rows).sum(), types, engine);
    }
  }

  private static Input batches(
      Iterable<Block> blocks, long rows, List<ValueType> types, Engine engine) {
    return new Input.Batches(
        types, () -> Blocks.forEngine(blocks.iterator(), types, engine.allocator()), rows);
  }
}
