package dev.bellows.scan;

import com.google.common.collect.MapMaker;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.IcebergClasses;
import dev.bellows.interop.IcebergInternals;
import dev.bellows.interop.RddShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Scans;
import dev.bellows.interop.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.jspecify.annotations.Nullable;

/**
 * A scan of an Iceberg table. Iceberg chooses the snapshot and its files; the engine reads them.
 */
final class IcebergScan implements TableScan {
  /** Planning asks often, and a scan may have many files. */
  private static final Map<Scan, Survey> SURVEYS = new MapMaker().weakKeys().makeMap();

  /** Skipping files by a dynamic filter reads the manifests again, which only so many repay. */
  private static final int MIN_FILES_TO_SKIP = 16;

  private record Survey(
      Optional<String> obstacle, int files, long bytes, boolean remote, boolean hasFilters) {
    static Survey refusing(String what) {
      return new Survey(Optional.of(what), 0, 0, false, false);
    }
  }

  private final BatchScanExec node;
  private @Nullable IcebergKeyFilter keys;

  IcebergScan(BatchScanExec node) {
    this.node = node;
  }

  @Override
  public void check() {
    Survey survey = survey();
    if (survey.obstacle().isPresent()) {
      throw new UnsupportedPlanException(survey.obstacle().get());
    }
    if (node.outputOrdering().nonEmpty()) {
      throw new UnsupportedPlanException("an Iceberg scan that promises an order");
    }
    if (survey.remote()) {
      LocalCopies.checkAllowed();
    }
  }

  @Override
  public long bytes() {
    return survey().bytes();
  }

  @Override
  public long bytesToCopy() {
    return survey().remote()
        ? LocalCopies.estimate(
            bytes(), node.scan().readSchema(), SparkSchemaUtil.convert(table().schema()))
        : 0;
  }

  @Override
  public boolean hasFilters() {
    return survey().hasFilters();
  }

  @Override
  public boolean isSameAs(TableScan other) {
    return other instanceof IcebergScan iceberg
        && node.scan().equals(iceberg.node.scan())
        && node.sameResult(iceberg.node);
  }

  @Override
  public SparkPlan narrowedTo(AttributeSet used) {
    return node;
  }

  @Override
  public boolean gainsFromBoundsOf(Attribute column) {
    return maySkipBy(column)
        && !node.runtimeFilters()
            .exists(
                filter ->
                    filter instanceof DynamicPruningExpression
                        && filter.references().contains(column));
  }

  @Override
  public SparkPlan skipping(
      Attribute column, List<Expression> bounds, Optional<Expression> membership) {
    return maySkipBy(column)
        ? Scans.withRuntimeFilters(
            node, Stream.concat(Scala.stream(node.runtimeFilters()), bounds.stream()).toList())
        : node;
  }

  @Override
  public RDD<InternalRow> tasks() {
    return node.inputRDD();
  }

  @Override
  public Slices slices(Partition task) {
    List<InputPartition> inputs =
        task instanceof DataSourceRDDPartition source ? RddShim.inputs(source) : List.of();
    return slicesOf(
        inputs,
        rangesOf(
            inputs.stream()
                .flatMap(input -> IcebergInternals.taskGroup(input).tasks().stream())
                .map(ScanTask::asFileScanTask)));
  }

  @Override
  public List<Slices> shares(int count) {
    if (node.runtimeFilters()
        .exists(filter -> Trees.any(filter, InSubqueryExec.class::isInstance))) {
      // Spark now hands Iceberg the files that a command changes. Its commit replaces just those.
      node.inputRDD();
    }
    List<InputPartition> inputs = Scala.list(node.inputPartitions());
    return FileRange.shares(rangesOf(filesOf(node.scan()).stream()), count).stream()
        .map(share -> slicesOf(inputs, share))
        .toList();
  }

  static List<FileScanTask> filesOf(Scan scan) {
    Stream<? extends ScanTask> tasks =
        IcebergClasses.is(scan.getClass(), IcebergTableFormat.COMPACTION)
            ? IcebergInternals.taskGroups(scan).stream().flatMap(group -> group.tasks().stream())
            : IcebergInternals.tasks(scan).stream();
    return tasks.map(IcebergScan::asFile).toList();
  }

  private Slices slicesOf(List<InputPartition> inputs, List<FileRange<FileScanTask>> ranges) {
    return new IcebergSlices(
        ranges.isEmpty() ? null : inputs.get(0),
        ranges,
        keys == null ? Expressions.alwaysTrue() : keys.bounds());
  }

  private List<FileRange<FileScanTask>> rangesOf(Stream<FileScanTask> files) {
    if (keys == null && node.runtimeFilters().nonEmpty() && !feedsRewrite()) {
      keys = new IcebergKeyFilter(node);
    }
    return files
        .filter(file -> keys == null || keys.keeps(file))
        .map(file -> new FileRange<>(file, file.start(), file.length()))
        .toList();
  }

  /** A commit will replace every file of such a scan, whether it was read or not. */
  private boolean feedsRewrite() {
    return Stream.of(IcebergTableFormat.COPY_ON_WRITE, IcebergTableFormat.COMPACTION)
        .anyMatch(name -> IcebergClasses.is(node.scan().getClass(), name));
  }

  private boolean maySkipBy(Attribute column) {
    return survey().files() >= MIN_FILES_TO_SKIP
        && !feedsRewrite()
        && !MetadataColumns.isMetadataColumn(column.name());
  }

  private Survey survey() {
    Survey known = SURVEYS.get(node.scan());
    if (known == null) {
      known = newSurvey();
      SURVEYS.put(node.scan(), known);
    }
    return known;
  }

  private Survey newSurvey() {
    try {
      IcebergColumns.schema(projection());

      List<FileScanTask> files = filesOf(node.scan());
      files.forEach(IcebergScan::checkFile);
      return new Survey(
          Optional.empty(),
          files.size(),
          files.stream().mapToLong(FileScanTask::length).sum(),
          !files.isEmpty()
              && !(IcebergFile.of(table().io(), files.get(0).file()) instanceof StoredFile.Local),
          files.stream().anyMatch(file -> file.residual() != Expressions.alwaysTrue()));
    } catch (UnsupportedPlanException e) {
      return Survey.refusing(String.valueOf(e.getMessage()));
    } catch (LinkageError e) {
      return Survey.refusing("this version of Iceberg (" + e + ")");
    }
  }

  private static void checkFile(FileScanTask task) {
    if (task.file().format() != FileFormat.PARQUET) {
      throw new UnsupportedPlanException("Iceberg's " + task.file().format() + " files");
    }
    if (task.file().keyMetadata() != null
        || task.deletes().stream().anyMatch(file -> file.keyMetadata() != null)) {
      throw new UnsupportedPlanException("Iceberg's encrypted files");
    }
  }

  private static FileScanTask asFile(ScanTask task) {
    if (task instanceof FileScanTask file && !file.isDataTask()) {
      return file;
    }
    throw new UnsupportedPlanException("Iceberg's metadata tables");
  }

  private Table table() {
    return IcebergInternals.table(node.scan());
  }

  private Schema projection() {
    return IcebergInternals.projection(node.scan());
  }
}
