package dev.bellows.exchange;

import dev.bellows.columnar.Block;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.RddShim;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function3;

/** Converts whole RDDs between blocks, Spark's batches and Spark's rows. */
public final class BlockRdds {
  private BlockRdds() {}

  /** Whether {@link #of} gets this node's output without a conversion from rows. */
  public static boolean givesBlocks(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec read) {
      return givesBlocks(read.child());
    }
    if (plan instanceof ShuffleQueryStageExec stage) {
      return givesBlocks(stage.plan());
    }
    if (plan instanceof ReusedExchangeExec reused) {
      return givesBlocks(reused.child());
    }
    return plan instanceof BlockSource || plan instanceof BellowsShuffleExchangeExec;
  }

  /** The output of a node that gives blocks or rows. */
  public static RDD<Block> of(SparkPlan plan) {
    if (plan instanceof BlockSource source) {
      return source.blocks(Router.SINGLE);
    }
    if (givesBlocks(plan)) {
      // Spark's shuffle nodes pass on only batches or rows; the blocks are one step up the lineage.
      RDD<?> converted = plan.supportsColumnar() ? plan.executeColumnar() : plan.execute();
      return converted.firstParent(Scala.tag(Block.class));
    }
    return fromRows(plan.execute(), plan, Router.SINGLE);
  }

  /** The output of a node that gives blocks, split as the router says. */
  static RDD<Block> routed(SparkPlan plan, Router router) {
    return plan instanceof BlockSource source
        ? source.blocks(router)
        : reroute(of(plan), plan, router);
  }

  public static RDD<Block> reroute(RDD<Block> input, SparkPlan schema, Router router) {
    if (router.partitions() == 1) {
      return input;
    }
    List<ValueType> types = Types.of(schema);
    return map(
        input,
        Block.class,
        blocks ->
            new BlockSplitter(types, router, TaskContext.getPartitionId())
                .splitAll(Blocks.onHeap(blocks, types)));
  }

  public static RDD<Block> fromRows(RDD<InternalRow> input, SparkPlan schema, Router router) {
    List<ValueType> types = Types.of(schema);
    List<DataType> sparkTypes = Types.sparkTypes(schema);
    return map(
        input,
        Block.class,
        rows ->
            new BlockSplitter(types, router, TaskContext.getPartitionId())
                .split(SparkRows.packed(rows, sparkTypes)));
  }

  /** The first parent of the result is {@code input}. */
  public static RDD<ColumnarBatch> toBatches(RDD<Block> input, SparkPlan schema) {
    List<DataType> types = Types.sparkTypes(schema);
    List<ValueType> valueTypes = Types.of(schema);
    return map(
        input,
        ColumnarBatch.class,
        blocks ->
            Scala.iterator(
                Scala.iterator(Blocks.onHeap(blocks, valueTypes))
                    .map(batch -> batch.forSpark(types))));
  }

  /** The first parent of the result is {@code input}. */
  public static RDD<InternalRow> toRows(RDD<Block> input, SparkPlan schema) {
    List<DataType> types = Types.sparkTypes(schema);
    List<ValueType> valueTypes = Types.of(schema);
    return map(
        input,
        InternalRow.class,
        blocks ->
            Scala.iterator(
                Scala.iterator(Blocks.onHeap(blocks, valueTypes))
                    .<InternalRow>flatMap(new SparkRows(types)::of)));
  }

  /** Batches or rows, whichever the node says that it gives. */
  public static RDD<?> toOutput(RDD<Block> input, SparkPlan node) {
    return node.supportsColumnar() ? toBatches(input, node) : toRows(input, node);
  }

  /** {@code mapPartitions} without the closure cleaner, which takes milliseconds for each call. */
  public static <T, U> RDD<U> map(RDD<T> input, Class<U> type, PartitionFunction<T, U> function) {
    return RddShim.mapPartitions(
        input,
        (Function3<TaskContext, Object, scala.collection.Iterator<T>, scala.collection.Iterator<U>>
                & Serializable)
            (task, index, items) -> Scala.iterator(function.apply(Scala.iterator(items))),
        Scala.tag(type));
  }

  /** Runs in a task, over one partition. */
  public interface PartitionFunction<T, U> extends Serializable {
    Iterator<U> apply(Iterator<T> items);
  }
}
