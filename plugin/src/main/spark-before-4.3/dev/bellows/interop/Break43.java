package dev.bellows.interop;

import java.util.List;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.PREFER_SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function3;
import scala.Option;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** The calls that Spark 4.3 changed, as they were before. Call them through {@link Shim}. */
class Break43 extends Break41 {

  public static JoinStrategyHint hashJoinHint() {
    return PREFER_SHUFFLE_HASH$.MODULE$;
  }

  public static LogicalPlan withCachedData(SparkSession session, LogicalPlan plan) {
    return session.sharedState().cacheManager().useCachedData(plan);
  }

  public static SparkPlan shuffle(Partitioning partitioning, SparkPlan input) {
    return new ShuffleExchangeExec(
        partitioning, input, ENSURE_REQUIREMENTS$.MODULE$, Option.empty());
  }

  public static List<InputPartition> inputs(DataSourceRDDPartition task) {
    return Scala.list(task.inputPartitions());
  }

  public static ParquetFilters parquetFilters(
      MessageType schema, SQLConf conf, boolean caseSensitive, RebaseSpec calendar) {
    return new ParquetFilters(
        schema,
        conf.parquetFilterPushDownDate(),
        conf.parquetFilterPushDownTimestamp(),
        conf.parquetFilterPushDownDecimal(),
        conf.parquetFilterPushDownStringPredicate(),
        conf.parquetFilterPushDownInFilterThreshold(),
        caseSensitive,
        calendar);
  }

  public static <T, U> RDD<U> mapPartitions(
      RDD<T> input,
      Function3<TaskContext, Object, Iterator<T>, Iterator<U>> function,
      ClassTag<U> tag) {
    return new MapPartitionsRDD<>(
        input, function, false, false, false, tag, input.elementClassTag());
  }
}
