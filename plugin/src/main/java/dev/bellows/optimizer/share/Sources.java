package dev.bellows.optimizer.share;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.estimate.PlanCost;
import dev.bellows.scan.TableRelation;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;

/** Whether two reads of a table may be one. */
final class Sources {
  private Sources() {}

  /** Spark takes two listings of a folder for equal, though one may be older. */
  static boolean giveSameRows(LogicalPlan one, LogicalPlan other) {
    return one.sameResult(other)
        && IntStream.range(0, one.collectLeaves().size())
            .allMatch(
                i -> haveSameFiles(one.collectLeaves().apply(i), other.collectLeaves().apply(i)));
  }

  /**
   * True unless the plans are filters and projections over a source that goes by what is asked of
   * it.
   */
  static boolean mayBeReadTogether(List<LogicalPlan> plans) {
    LogicalPlan leaf = PlanMerger.core(plans.get(0));
    if (PlanCost.isText(leaf)) {
      // Which lines count as malformed depends on the columns that are parsed.
      return plans.stream().map(Sources::columnsRead).distinct().count() == 1;
    }
    // Such a source may answer an aggregate over all its rows from its metadata.
    return !(leaf instanceof DataSourceV2Relation table)
        || (!(table.table() instanceof FileTable)
            && plans.stream()
                    .map(plan -> Trees.any(plan, Filter.class::isInstance))
                    .distinct()
                    .count()
                == 1);
  }

  private static List<String> columnsRead(LogicalPlan plan) {
    AttributeSet used =
        Trees.nodes(plan).stream()
            .map(LogicalPlan::references)
            .reduce(plan.outputSet(), AttributeSet::$plus$plus);
    return Scala.list(PlanMerger.core(plan).output()).stream()
        .filter(used::contains)
        .map(Attribute::name)
        .toList();
  }

  private static boolean haveSameFiles(LogicalPlan one, LogicalPlan other) {
    return TableRelation.find(one)
        .map(table -> table.hasSameFiles(TableRelation.find(other).orElseThrow()))
        .orElse(true);
  }
}
