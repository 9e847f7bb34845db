package dev.bellows.optimizer.filter;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.KeyLink;
import dev.bellows.optimizer.estimate.ColumnEstimate;
import dev.bellows.plan.Notes;
import dev.bellows.scan.TableScan;
import dev.bellows.settings.Switch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;

/** Puts the keys of finished stages above a table as filters, and into its scan. */
final class FilteredTable {
  /** Once the keys are counted, a filter that would keep more is left out. */
  private static final double MAX_KEPT = 0.8;

  private FilteredTable() {}

  /** Whether a table in the stage of its join gains from a filter. */
  static boolean mayOnlySkipFiles(KeyLink.End target) {
    SparkPlan leaf = Stages.leafOf(target.leaf());
    return TableScan.isScan(leaf)
        && leaf.outputSet().contains(target.key())
        && TableScan.of(leaf).gainsFromBoundsOf(ownColumn(leaf, target.key()));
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
      if (TableScan.isScan(leaf) && leaf.outputSet().contains(key)) {
        leaf = skipping(leaf, key, keys);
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

  private static SparkPlan skipping(SparkPlan scan, Attribute key, StageKeys keys) {
    Attribute column = ownColumn(scan, key);
    return TableScan.of(scan)
        .skipping(
            column,
            keys.values().bounds(column).stream()
                .filter(bound -> !(bound instanceof Literal))
                .toList(),
            keys.values().areListed()
                ? Optional.empty()
                : Optional.of(KeyTest.call(keys.filter(), KeyTest.Persistence.ALL_ROWS, column)));
  }

  /** The scan's name for it may be spelled in another case. */
  private static Attribute ownColumn(SparkPlan scan, Attribute key) {
    return scan.output().find(output -> output.exprId().equals(key.exprId())).get();
  }
}
