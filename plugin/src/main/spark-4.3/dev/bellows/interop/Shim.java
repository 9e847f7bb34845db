package dev.bellows.interop;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import scala.Function3;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;
import scala.xml.Node;

/** The calls that differ between versions of Spark, as Spark 4.3 spells them. */
public final class Shim {
  private Shim() {}

  public static JoinStrategyHint hashJoinHint() {
    return SHUFFLE_HASH$.MODULE$;
  }

  public static CTERelationDef cte(LogicalPlan body, long id) {
    return new CTERelationDef(body, id, Option.empty(), false, Option.empty(), false);
  }

  public static LogicalPlan withCtesInlined(LogicalPlan plan) {
    return new InlineCTE(true, false, false).apply(plan);
  }

  public static LogicalPlan withCachedData(SparkSession session, LogicalPlan plan) {
    return session.sharedState().cacheManager().useCachedData(plan, cached -> true);
  }

  public static SparkPlan noRows() {
    return new LocalTableScanExec(
        Scala.seq(List.of()), Scala.seq(List.of()), Option.empty(), false);
  }

  public static SparkPlan shuffle(Partitioning partitioning, SparkPlan input) {
    return new ShuffleExchangeExec(
        partitioning, input, ENSURE_REQUIREMENTS$.MODULE$, Option.empty(), false);
  }

  static FileSourceScanExec scan(
      FileSourceScanExec scan,
      HadoopFsRelation relation,
      List<Expression> partitionFilters,
      List<Expression> dataFilters) {
    return scan.copy(
        relation,
        scan.stream(),
        scan.output(),
        scan.requiredSchema(),
        Scala.seq(partitionFilters),
        scan.optionalBucketSet(),
        scan.optionalNumCoalescedBuckets(),
        Scala.seq(dataFilters),
        scan.tableIdentifier(),
        scan.disableBucketedScan(),
        scan.copy$default$11());
  }

  public static List<InputPartition> inputs(DataSourceRDDPartition task) {
    return Scala.optional(task.inputPartition()).stream().toList();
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
        calendar,
        Option.empty());
  }

  public static <T, U> RDD<U> mapPartitions(
      RDD<T> input,
      Function3<TaskContext, Object, Iterator<T>, Iterator<U>> function,
      ClassTag<U> tag) {
    return new MapPartitionsRDD<>(
        input, function, false, false, false, false, tag, input.elementClassTag());
  }

  public static Seq<Node> page(
      HttpServletRequest request, String title, Node content, SparkUITab tab) {
    return UIUtils.headerSparkPage(
        request,
        title,
        () -> Scala.seq(List.of(content)),
        tab,
        Option.empty(),
        false,
        false,
        false);
  }
}
