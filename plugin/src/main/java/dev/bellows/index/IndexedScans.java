package dev.bellows.index;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Scans;
import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.FileSourceStrategy;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/** Plans a filtered scan as Spark does, over only the files that the table's index leaves. */
public final class IndexedScans extends SparkStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(IndexedScans.class);

  /** AQE plans a scan many times, and each look at an object store takes a while. */
  private static final TreeNodeTag<Boolean> UNINDEXED = new TreeNodeTag<>("bellows.unindexed");

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    boolean looksUp = false;
    LogicalPlan leaf = plan;
    for (; leaf instanceof Project || leaf instanceof Filter; leaf = leaf.children().head()) {
      looksUp |=
          leaf instanceof Filter filter
              && filter.child() instanceof LogicalRelation
              && IndexLookup.mayDecide(filter.condition());
    }
    Seq<SparkPlan> none = Scala.seq(List.of());
    if (!looksUp
        || !OptimizerSettings.isOn(Switch.BLOOM_INDEX, SQLConf.get())
        || leaf.isStreaming()
        || leaf.getTagValue(UNINDEXED).isDefined()
        || !(leaf instanceof LogicalRelation logical
            && logical.relation() instanceof HadoopFsRelation files)
        || !readsValuesAsStored(files)) {
      return none;
    }
    Optional<Path> table = folder(logical, files);
    try {
      Optional<IndexLookup> index =
          table.isEmpty()
              ? Optional.empty()
              : IndexLookup.of(
                  table.get(),
                  files.sparkSession().sessionState().newHadoopConfWithOptions(files.options()));
      var planned = index.isEmpty() ? none : FileSourceStrategy.apply(plan);
      if (planned.nonEmpty()
          && planned.head().collectLeaves().head() instanceof FileSourceScanExec scan) {
        SparkPlan pruned =
            skipping(
                scan,
                table.get(),
                index.get().filesWithout(Logic.all(Scala.list(scan.dataFilters())), scan.conf()));
        return Scala.seq(
            List.of(Trees.rewritePlan(planned.head(), node -> node == scan ? pruned : node)));
      }
      if (index.isPresent()) {
        return none;
      }
    } catch (IOException e) {
      LOG.warn("Bellows ignores the damaged index of {}: {}", table.get(), e.toString());
      Notes.add(leaf, Switch.BLOOM_INDEX.title(), "ignored, because it is damaged");
    }
    leaf.setTagValue(UNINDEXED, true);
    return none;
  }

  private static boolean readsValuesAsStored(HadoopFsRelation files) {
    return files.fileFormat().getClass() == ParquetFileFormat.class
        && !ResolveDefaultColumns.hasExistenceDefaultValues(files.dataSchema())
        && !(SQLConf.get().parquetFieldIdReadEnabled()
            && ParquetUtils.hasFieldIds(files.dataSchema()));
  }

  private static Optional<Path> folder(LogicalRelation logical, HadoopFsRelation files) {
    var roots = files.location().rootPaths();
    return Scala.optional(logical.catalogTable())
        .flatMap(table -> Scala.optional(table.storage().locationUri()))
        .map(Path::new)
        .or(() -> roots.size() == 1 ? Optional.of(roots.head()) : Optional.empty());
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
