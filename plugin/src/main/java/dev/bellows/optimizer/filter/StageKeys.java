package dev.bellows.optimizer.filter;

import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.BroadcastRows;
import dev.bellows.interop.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.math.BigInt;

/** The keys in one column of a finished stage. */
record StageKeys(KeyValues values, KeyFilter filter, double distinct) {
  private static final int ROWS_PER_TASK = 250_000;

  /** Each task sends the driver a whole filter. */
  private static final int MAX_TASKS = 8;

  /** On the exchange, which the stages that reuse it share. By column. */
  private static final TreeNodeTag<Map<Integer, StageKeys>> KNOWN =
      new TreeNodeTag<>("bellows.stageKeys");

  static long rows(QueryStageExec stage) {
    return Scala.optional(stage.getRuntimeStatistics().rowCount())
        .map(BigInt::toLong)
        .orElse(Long.MAX_VALUE);
  }

  /** Runs a job over a shuffle, the first time that it is asked. */
  static StageKeys of(ExchangeQueryStageExec stage, Attribute key) {
    SparkPlan exchange =
        stage.plan() instanceof ReusedExchangeExec reused ? reused.child() : stage.plan();
    int column = stage.output().indexWhere(output -> output.exprId().equals(key.exprId()));
    return known(exchange)
        .computeIfAbsent(
            column,
            same -> {
              KeyValues values =
                  exchange instanceof ShuffleExchangeLike shuffle
                      ? collect(shuffle, rows(stage), column, key.dataType())
                      : new KeyValues(rows(stage))
                          .addAll(
                              BroadcastRows.of(exchange.executeBroadcast().value()),
                              column,
                              key.dataType());
              return new StageKeys(
                  values,
                  values.members().broadcast(stage.sparkContext()),
                  values.members().distinct());
            });
  }

  // Subqueries are planned on threads of their own.
  private static synchronized Map<Integer, StageKeys> known(SparkPlan exchange) {
    if (exchange.getTagValue(KNOWN).isEmpty()) {
      exchange.setTagValue(KNOWN, new ConcurrentHashMap<>());
    }
    return exchange.getTagValue(KNOWN).get();
  }

  private static KeyValues collect(
      ShuffleExchangeLike shuffle, long rows, int column, DataType type) {
    if (rows == 0) {
      return new KeyValues(0);
    }
    int partitions = shuffle.numPartitions();
    int tasks = (int) Math.min(Math.min(MAX_TASKS, partitions), 1 + rows / ROWS_PER_TASK);
    ShufflePartitionSpec[] parts = new ShufflePartitionSpec[tasks];
    Arrays.setAll(
        parts,
        task ->
            new CoalescedPartitionSpec(
                task * partitions / tasks, (task + 1) * partitions / tasks, Option.empty()));
    return gather(shuffle.getShuffleRDD(parts), rows, column, type).toJavaRDD().collect().stream()
        .reduce(KeyValues::merge)
        .orElseThrow();
  }

  private static <T> RDD<KeyValues> gather(
      RDD<T> rowsOrBatches, long rows, int column, DataType type) {
    return BlockRdds.map(
        rowsOrBatches,
        KeyValues.class,
        items -> {
          KeyValues values = new KeyValues(rows);
          items.forEachRemaining(
              item ->
                  values.addAll(
                      item instanceof ColumnarBatch batch
                          ? batch.rowIterator()
                          : List.of((InternalRow) item).iterator(),
                      column,
                      type));
          return List.of(values).iterator();
        });
  }
}
