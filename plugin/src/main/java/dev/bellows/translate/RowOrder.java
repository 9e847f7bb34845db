package dev.bellows.translate;

import com.google.common.collect.ImmutableSet;
import dev.bellows.interop.Trees;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * What the engine's form of an operator does to the order of rows. This is the list of the
 * operators that translate, where their expressions and types do.
 *
 * <p>Each takes one partition to one partition, as Spark's does, so Spark's partitioning holds for
 * all of them.
 */
public enum RowOrder {
  /** It gives rows in the order in which it reads them, as Spark's does. */
  STREAMS(
      FileSourceScanExec.class,
      BatchScanExec.class,
      FilterExec.class,
      ProjectExec.class,
      GenerateExec.class,
      LocalLimitExec.class,
      GlobalLimitExec.class,
      CollectLimitExec.class),
  /** It gives the order of its sort keys. Ties may be in another order than Spark's. */
  SORTS(SortExec.class, TakeOrderedAndProjectExec.class),
  /** It mixes its rows, but can put them back in the order of a sort beneath it. */
  RESTORES(WindowExec.class, WindowGroupLimitExec.class, ExpandExec.class, UnionExec.class),
  /** It hashes, so an order that Spark's operator gives takes a sort. */
  LOSES(
      HashAggregateExec.class,
      SortAggregateExec.class,
      ObjectHashAggregateExec.class,
      BroadcastHashJoinExec.class,
      ShuffledHashJoinExec.class,
      SortMergeJoinExec.class,
      BroadcastNestedLoopJoinExec.class,
      CartesianProductExec.class);

  private final ImmutableSet<Class<?>> operators;

  RowOrder(Class<?>... operators) {
    this.operators = ImmutableSet.copyOf(operators);
  }

  /** The inputs of a fragment stream. */
  public static RowOrder of(SparkPlan operator) {
    return Stream.of(values())
        .filter(order -> order.operators.contains(operator.getClass()))
        .findFirst()
        .orElse(operator.children().isEmpty() ? STREAMS : LOSES);
  }

  /** Whether a native run and a replay of this tree give their rows in one order. */
  public static boolean isSameAsSparks(SparkPlan root) {
    return !Trees.any(root, operator -> of(operator) != STREAMS);
  }

  /** The operator at or beneath this one that decides its order. */
  public static SparkPlan origin(SparkPlan plan) {
    return of(plan) == STREAMS && plan.children().nonEmpty()
        ? origin(plan.children().head())
        : plan;
  }

  /** Whether the order of a sort reaches the top of this tree. */
  public static boolean showsASort(SparkPlan plan) {
    return of(plan) == SORTS || (of(plan) != LOSES && plan.children().exists(RowOrder::showsASort));
  }

  static Set<Class<?>> operators() {
    return Stream.of(values())
        .flatMap(order -> order.operators.stream())
        .collect(Collectors.toSet());
  }
}
