package dev.bellows.execution;

import dev.bellows.interop.Columns;
import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.scan.TableScan;
import dev.bellows.translate.OrderSensitivity;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/**
 * Prunes the partitions of a fused fragment's scans by the keys that its joins will look for. Spark
 * takes these keys from a broadcast, which fusing removes, so here a query of its own finds them.
 */
final class PartitionPruning {
  private final Map<LogicalPlan, Set<Object>> keysByQuery = new HashMap<>();

  private PartitionPruning() {}

  /** Runs a job for each distinct set of keys. */
  static SparkPlan apply(SparkPlan operators) {
    return new PartitionPruning().prune(operators);
  }

  private SparkPlan prune(SparkPlan plan) {
    return TableScan.isScan(plan)
        ? Trees.mapExpressions(
            plan,
            part -> part instanceof DynamicPruningSubquery pruning ? filter(pruning, plan) : part)
        : Trees.mapChildren(plan, this::prune);
  }

  private Expression filter(DynamicPruningSubquery pruning, SparkPlan scan) {
    LogicalPlan source = pruning.buildQuery();
    double sourceBytes =
        Scala.list(source.collectLeaves()).stream()
            .mapToDouble(leaf -> leaf.stats().sizeInBytes().toDouble())
            .sum();
    boolean pays =
        sourceBytes
            <= Math.max(TableScan.of(scan).bytes(), scan.conf().autoBroadcastJoinThreshold());
    List<Expression> tested = LogicalPlanShim.testedKeys(pruning);
    // The join computes its side again, and must find the same keys.
    if (!pays || !OrderSensitivity.isRepeatable(source) || tested.size() != 1) {
      return Literal.TrueLiteral();
    }
    Expression key = tested.get(0);
    LogicalPlan distinct =
        LogicalPlanShim.aggregate(
            List.of(key), List.of(Columns.as(key, Columns.fresh(key.dataType()))), source);
    Set<Object> keys =
        keysByQuery.computeIfAbsent(distinct.canonicalized(), same -> collect(distinct, scan));
    return new InSet(pruning.pruningKey(), Scala.seq(List.copyOf(keys)).toSet());
  }

  private static Set<Object> collect(LogicalPlan query, SparkPlan scan) {
    DataType type = query.output().head().dataType();
    return Arrays.stream(QueryExecution.prepareExecutedPlan(scan.session(), query).executeCollect())
        .filter(row -> !row.isNullAt(0))
        .map(row -> row.get(0, type))
        .collect(Collectors.toSet());
  }
}
