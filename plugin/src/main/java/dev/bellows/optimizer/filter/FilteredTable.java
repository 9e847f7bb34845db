package dev.bellows.optimizer.filter;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Scans;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.KeyLink;
import dev.bellows.optimizer.estimate.ColumnEstimate;
import dev.bellows.plan.Notes;
import dev.bellows.settings.Switch;
import dev.bellows.translate.Operators;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/** Puts the keys of finished stages above a table as filters, and into its scan. */
final class FilteredTable {
  /** Once the keys are counted, a filter that would keep more is left out. */
  private static final double MAX_KEPT = 0.8;

  private FilteredTable() {}

  /**
   * Whether a table in the stage of its join gains from a filter. The engine's own joins skip row
   * groups, and Spark prunes the partitions that it has foreseen.
   */
  static boolean mayOnlySkipFiles(KeyLink.End target) {
    return Stages.leafOf(target.leaf()) instanceof FileSourceScanExec scan
        && scan.outputSet().contains(target.key())
        && (isPartition(scan, target.key())
            ? !scan.partitionFilters().exists(DynamicPruningExpression.class::isInstance)
            : isSkippedByBounds(scan, target.key()) && Operators.obstacle(scan).isPresent());
  }

  static SparkPlan of(SparkPlan table, List<KeyLink> links, Stages stages) {
    List<Expression> bounds = new ArrayList<>();
    List<Expression> tests = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    SparkPlan leaf = Stages.leafOf(table);
    for (KeyLink link : links) {
      Attribute key = link.target().key();
      StageKeys keys =
          StageKeys.of((ExchangeQueryStageExec) link.source().leaf(), link.source().key());
      ColumnEstimate counted =
          stages.values(link.source().leaf(), link.source().key()).withDistinct(keys.distinct());
      boolean testsRows = link.target().shuffle().isPresent();
      boolean needsTest =
          testsRows
              && !keys.values().areListed()
              && stages.values(table, key).shareMatching(counted) <= MAX_KEPT;
      if (testsRows) {
        bounds.addAll(keys.values().bounds(key));
      }
      if (needsTest) {
        tests.add(
            KeyTest.call(
                keys.filter(),
                link.target().grouped()
                    ? KeyTest.Persistence.ALL_ROWS
                    : KeyTest.Persistence.GIVES_UP,
                key));
      }
      if (leaf instanceof FileSourceScanExec scan && scan.outputSet().contains(key)) {
        leaf = skipping(scan, key, keys);
      }
      String members = keys.filter().isBitmap() ? "a bitmap" : "a Bloom filter";
      String kind = needsTest ? members : "the range";
      notes.add(
          "%s is cut by %s of the keys in %s"
              .formatted(
                  key.name(),
                  keys.values().areListed() ? "the list" : kind,
                  link.source().key().name()));
    }
    SparkPlan scan = leaf;
    SparkPlan filtered = Trees.rewritePlan(table, node -> node.children().isEmpty() ? scan : node);
    for (String note : notes) {
      Notes.add(Stages.leafOf(filtered), Switch.DYNAMIC_FILTERS.title(), note);
    }
    if (!bounds.isEmpty()) {
      filtered = new FilterExec(Logic.all(bounds), filtered);
    }
    for (Expression test : tests) {
      filtered = new FilterExec(test, filtered);
    }
    return filtered;
  }

  private static SparkPlan skipping(FileSourceScanExec scan, Attribute key, StageKeys keys) {
    List<Expression> partitionFilters = new ArrayList<>(Scala.list(scan.partitionFilters()));
    List<Expression> dataFilters = new ArrayList<>(Scala.list(scan.dataFilters()));
    // By the scan's own name for the column, which may be spelled in another case.
    Attribute column = scan.output().find(output -> output.exprId().equals(key.exprId())).get();
    List<Expression> bounds =
        keys.values().bounds(column).stream().filter(bound -> !(bound instanceof Literal)).toList();
    if (isPartition(scan, column)) {
      partitionFilters.addAll(bounds);
      if (scan.relation().location() instanceof PartitioningAwareFileIndex
          && !keys.values().areListed()) {
        partitionFilters.add(KeyTest.call(keys.filter(), KeyTest.Persistence.ALL_ROWS, column));
      }
    } else if (isSkippedByBounds(scan, column)) {
      dataFilters.addAll(bounds);
    }
    return Scans.copy(scan, scan.relation(), partitionFilters, dataFilters);
  }

  private static boolean isPartition(FileSourceScanExec scan, Attribute column) {
    return scan.relation().partitionSchema().exists(field -> field.name().equals(column.name()));
  }

  /** Some writers gave text and decimals wrong bounds, which Spark's reader would trust. */
  private static boolean isSkippedByBounds(FileSourceScanExec scan, Attribute column) {
    return scan.relation().fileFormat() instanceof ParquetFileFormat
        && !(column.dataType() instanceof StringType || column.dataType() instanceof DecimalType);
  }
}
