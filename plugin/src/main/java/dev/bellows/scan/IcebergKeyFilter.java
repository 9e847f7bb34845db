package dev.bellows.scan;

import dev.bellows.interop.IcebergInternals;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkV2Filters;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.util.V2ExpressionBuilder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/**
 * Skips the files of an Iceberg scan that hold none of the keys that a join needs. Spark ignores
 * these run-time filters, and Iceberg is not told of them.
 */
final class IcebergKeyFilter {
  private final BatchScanExec node;
  private final Schema projection;
  private final Map<PartitionSpec, Evaluator> partitionTests = new HashMap<>();
  private final Set<String> outsideBounds;
  private final Expression bounds;
  private final Expression partitionKeys;

  IcebergKeyFilter(BatchScanExec node) {
    this.node = node;
    projection = IcebergInternals.projection(node.scan());
    Expression dynamic = Expressions.alwaysTrue();
    Expression fused = Expressions.alwaysTrue();
    for (var filter : Scala.list(node.runtimeFilters())) {
      if (!(filter instanceof DynamicPruningExpression) && !(filter instanceof InSet)) {
        dynamic = Expressions.and(dynamic, converted(filter));
      } else if ((filter instanceof DynamicPruningExpression pruning ? pruning.child() : filter)
          instanceof InSet keys) {
        fused = Expressions.and(fused, converted(keys));
      }
    }
    bounds = dynamic;
    partitionKeys = hasCurrentNames() ? Expressions.and(fused, dynamic) : Expressions.alwaysTrue();
    outsideBounds = bounds == Expressions.alwaysTrue() ? Set.of() : filesOutsideBounds();
  }

  /** Those of dynamic filters, by which row groups may be skipped too. */
  Expression bounds() {
    return bounds;
  }

  boolean keeps(FileScanTask file) {
    return !outsideBounds.contains(file.file().location())
        && partitionTests
            .computeIfAbsent(
                file.spec(),
                spec ->
                    new Evaluator(
                        spec.partitionType(), Projections.inclusive(spec).project(partitionKeys)))
            .eval(file.partition());
  }

  private Expression converted(org.apache.spark.sql.catalyst.expressions.Expression test) {
    Optional<Expression> built =
        Scala.optional(new V2ExpressionBuilder(Spelling.asIn(node, test), true).build())
            .filter(Predicate.class::isInstance)
            .map(predicate -> SparkV2Filters.convert((Predicate) predicate));
    return built.orElse(Expressions.alwaysTrue());
  }

  /** Specs know columns by today's names, and a scan of an older snapshot by those of its day. */
  private boolean hasCurrentNames() {
    Schema current = IcebergInternals.table(node.scan()).schema();
    return Scala.stream(node.runtimeFilters())
        .flatMap(filter -> Scala.stream(Spelling.asIn(node, filter).references()))
        .map(column -> projection.asStruct().field(column.name()))
        .allMatch(
            field -> field != null && field.name().equals(current.findColumnName(field.fieldId())));
  }

  /**
   * Iceberg's tasks have dropped their statistics, so the manifests are read again. Those may be of
   * a later snapshot, so a file that they lack is kept.
   */
  private Set<String> filesOutsideBounds() {
    InclusiveMetricsEvaluator test = new InclusiveMetricsEvaluator(projection, bounds);
    var planner =
        (org.apache.iceberg.Scan<?, ?, ?>)
            IcebergInternals.planner(node.scan()).includeColumnStats();
    Set<String> outside = new HashSet<>();
    try (CloseableIterable<? extends ScanTask> tasks = planner.planFiles()) {
      for (ScanTask task : tasks) {
        if (!test.eval(task.asFileScanTask().file())) {
          outside.add(task.asFileScanTask().file().location());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return outside;
  }
}
