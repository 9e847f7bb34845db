package dev.bellows.scan;

import com.google.common.collect.MapMaker;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.IcebergInternals;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Shim;
import dev.bellows.interop.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkV2Filters;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.util.V2ExpressionBuilder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;

/**
 * A scan of an Iceberg table. Iceberg chooses the snapshot and its files; the engine reads them.
 */
final class IcebergScan implements TableScan {
  /** Planning asks often, and a scan may have many files. */
  private static final Map<Scan, Survey> SURVEYS = new MapMaker().weakKeys().makeMap();

  private record Survey(Optional<String> obstacle, long bytes, boolean remote, boolean hasFilters) {
    static Survey refusing(String what) {
      return new Survey(Optional.of(what), 0, false, false);
    }
  }

  private final BatchScanExec node;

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
  public RDD<InternalRow> tasks() {
    return node.inputRDD();
  }

  @Override
  public Slices slices(Partition task) {
    List<InputPartition> inputs =
        task instanceof DataSourceRDDPartition source ? Shim.inputs(source) : List.of();
    return slicesOf(
        inputs,
        inputs.stream()
            .flatMap(
                input ->
                    ((ScanTaskGroup<?>) IcebergInternals.get(input, "taskGroup")).tasks().stream())
            .map(file -> piece(file.asFileScanTask()))
            .toList());
  }

  @Override
  public List<Slices> shares(int count) {
    Expression keys = pruning();
    Map<PartitionSpec, Evaluator> tests = new HashMap<>();
    List<Piece<FileScanTask>> pieces =
        files().stream()
            .filter(
                file ->
                    tests
                        .computeIfAbsent(
                            file.spec(),
                            spec ->
                                new Evaluator(
                                    spec.partitionType(),
                                    Projections.inclusive(spec).project(keys)))
                        .eval(file.partition()))
            .map(IcebergScan::piece)
            .toList();
    List<InputPartition> inputs = Scala.list(node.inputPartitions());
    return Piece.shares(pieces, count).stream().map(share -> slicesOf(inputs, share)).toList();
  }

  private Slices slicesOf(List<InputPartition> inputs, List<Piece<FileScanTask>> pieces) {
    return new IcebergSlices(pieces.isEmpty() ? null : inputs.get(0), pieces);
  }

  private static Piece<FileScanTask> piece(FileScanTask file) {
    return new Piece<>(file, file.start(), file.length());
  }

  /** The keys that a fused fragment has found for its joins. */
  private Expression pruning() {
    Expression all = Expressions.alwaysTrue();
    for (var filter : Scala.list(node.runtimeFilters())) {
      var test = filter instanceof DynamicPruningExpression pruning ? pruning.child() : filter;
      if (test instanceof InSet && hasCurrentNames()) {
        Optional<Expression> keys =
            Scala.optional(new V2ExpressionBuilder(Spelling.asIn(node, test), true).build())
                .filter(Predicate.class::isInstance)
                .map(built -> SparkV2Filters.convert((Predicate) built));
        all = Expressions.and(all, keys.orElse(Expressions.alwaysTrue()));
      }
    }
    return all;
  }

  /** Specs know columns by today's names, and a scan of an older snapshot by those of its day. */
  private boolean hasCurrentNames() {
    Schema current = table().schema();
    return projection().columns().stream()
        .allMatch(column -> column.name().equals(current.findColumnName(column.fieldId())));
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

      List<FileScanTask> files = files();
      files.forEach(IcebergScan::checkFile);
      return new Survey(
          Optional.empty(),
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
    if (task.file().keyMetadata() != null) {
      throw new UnsupportedPlanException("Iceberg's encrypted files");
    }
    if (task.deletes().stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)) {
      throw new UnsupportedPlanException("Iceberg's equality deletes");
    }
  }

  private List<FileScanTask> files() {
    return ((List<?>) IcebergInternals.get(node.scan(), "tasks"))
        .stream().map(IcebergScan::asFile).toList();
  }

  private static FileScanTask asFile(Object task) {
    if (task instanceof FileScanTask file && !file.isDataTask()) {
      return file;
    }
    throw new UnsupportedPlanException("Iceberg's metadata tables");
  }

  private Table table() {
    return (Table) IcebergInternals.get(node.scan(), "table");
  }

  private Schema projection() {
    return IcebergInternals.projection(node.scan());
  }
}
