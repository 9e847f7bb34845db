package dev.bellows.index;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Scans;
import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.scan.TableRelation;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leaves a filtered scan only the files that its table's index does not rule out. */
public final class IndexedScans {
  private static final Logger LOG = LoggerFactory.getLogger(IndexedScans.class);

  /** AQE plans a scan many times, and each look at an object store takes a while. */
  private static final TreeNodeTag<Boolean> UNINDEXED = new TreeNodeTag<>("bellows.unindexed");

  private IndexedScans() {}

  /** For any operator that Spark has just planned. */
  public static SparkPlan apply(SparkPlan operator) {
    if (!(operator instanceof FileSourceScanExec scan)
        || !scan.dataFilters().exists(IndexLookup::mayDecide)
        || !OptimizerSettings.isOn(Switch.BLOOM_INDEX, SQLConf.get())
        || scan.logicalLink().isEmpty()) {
      return operator;
    }
    LogicalPlan leaf = scan.logicalLink().get().collectLeaves().head();
    Optional<Path> table = TableRelation.find(leaf).flatMap(TableRelation::indexFolder);
    if (table.isEmpty() || leaf.getTagValue(UNINDEXED).isDefined()) {
      return scan;
    }
    HadoopFsRelation files = scan.relation();
    try {
      Optional<IndexLookup> index =
          IndexLookup.of(
              table.get(),
              files.sparkSession().sessionState().newHadoopConfWithOptions(files.options()));
      if (index.isPresent()) {
        return skipping(
            scan,
            table.get(),
            index.get().filesWithout(Logic.all(Scala.list(scan.dataFilters())), scan.conf()));
      }
    } catch (IOException e) {
      LOG.warn("Bellows ignores the damaged index of {}: {}", table.get(), e.toString());
      Notes.add(leaf, Switch.BLOOM_INDEX.title(), "ignored, because it is damaged");
    }
    leaf.setTagValue(UNINDEXED, true);
    return scan;
  }

  private static SparkPlan skipping(FileSourceScanExec scan, Path table, Set<FileVersion> skipped) {
    if (skipped.isEmpty()) {
      return scan;
    }
    HadoopFsRelation all = scan.relation();
    List<Expression> known =
        Scala.list(scan.partitionFilters()).stream()
            .filter(test -> !Trees.any(test, PlanExpression.class::isInstance))
            .toList();
    List<FileVersion> files =
        Scala.list(all.location().listFiles(Scala.seq(known), Scala.seq(List.of()))).stream()
            .flatMap(partition -> Scala.list(partition.files()).stream())
            .map(file -> FileVersion.of(table, file.fileStatus()))
            .toList();
    List<FileVersion> read = files.stream().filter(file -> !skipped.contains(file)).toList();
    IndexedFiles fewer =
        new IndexedFiles(
            all.location(), table, skipped, read.stream().mapToLong(FileVersion::length).sum());
    HadoopFsRelation relation =
        new HadoopFsRelation(
            fewer,
            all.partitionSchema(),
            all.dataSchema(),
            all.bucketSpec(),
            all.fileFormat(),
            all.options(),
            all.sparkSession());
    return Notes.add(
        Scans.copy(
            scan, relation, Scala.list(scan.partitionFilters()), Scala.list(scan.dataFilters())),
        Switch.BLOOM_INDEX.title(),
        "%d of %d files are skipped".formatted(files.size() - read.size(), files.size()));
  }
}
