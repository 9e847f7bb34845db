package dev.bellows.resume;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.ReadAhead;
import dev.bellows.columnar.RowBatches;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.BlockSplitter;
import dev.bellows.exchange.Router;
import dev.bellows.interop.Scala;
import dev.bellows.text.TextScans;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Gives a fragment, a native shuffle or a cache the output of one of Spark's operators. */
public final class SparkInputs {
  private SparkInputs() {}

  /** The operator runs once in a task, however often its output is read. */
  public static SparkPlan spooling(SparkPlan operator) {
    return new BellowsResumeExec(operator, true);
  }

  /** The operator runs each time that its output is read. */
  public static SparkPlan streaming(SparkPlan operator) {
    return new BellowsResumeExec(operator, false);
  }

  /** The operator itself, if the plan only {@link #streaming streams} it. */
  public static SparkPlan unwrapped(SparkPlan plan) {
    return plan instanceof BellowsResumeExec input && !input.spools() ? input.child() : plan;
  }

  static RDD<Block> spooled(SparkPlan operator) {
    return new SpoolRdd(blocks(operator, Router.SINGLE));
  }

  static RDD<ColumnarBatch> batches(SparkPlan operator) {
    if (TextScans.givesBatches(operator)) {
      return TextScans.batches(operator);
    } else if (operator.supportsColumnar()) {
      return operator.executeColumnar();
    }
    List<DataType> types = Types.sparkTypes(operator);
    int batchRows = operator.conf().columnBatchSize();
    return BlockRdds.map(
        operator.execute(),
        ColumnarBatch.class,
        rows ->
            Iterators.transform(
                ReadAhead.through(
                    SparkRows.packed(rows, types),
                    input -> new RowBatches(input, Types.of(types), batchRows)),
                batch -> batch.forSpark(types)));
  }

  static RDD<Block> blocks(SparkPlan operator, Router router) {
    if (!operator.supportsColumnar() && !TextScans.givesBatches(operator)) {
      return BlockRdds.fromRows(operator.execute(), operator, router);
    }
    List<DataType> sparkTypes = Types.sparkTypes(operator);
    List<ValueType> types = Types.of(operator);
    RDD<Block> blocks =
        BlockRdds.map(
            batches(operator),
            Block.class,
            batches -> {
              BlockSplitter packer = new BlockSplitter(types, Router.SINGLE, 0);
              return Scala.iterator(
                  Scala.iterator(batches)
                      .<Block>flatMap(
                          batch ->
                              Scala.iterator(
                                  packer.split(Batch.of(batch, sparkTypes)).iterator())));
            });
    // Spark's batches are too small to be split among many partitions, and this joins them first.
    return BlockRdds.reroute(blocks, operator, router);
  }
}
