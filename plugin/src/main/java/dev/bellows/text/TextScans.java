package dev.bellows.text;

import static dev.bellows.text.Examined.refuseIf;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;

/**
 * Gives the rows of one of Spark's scans of CSV or JSON as batches. The scan stays in the plan. It
 * lists, prunes and splits the files, and its kind of RDD walks them, so that missing and corrupt
 * files, {@code input_file_name}, {@code _metadata} and the task's metrics are Spark's.
 */
public final class TextScans {
  private static final TreeNodeTag<Boolean> IN_BATCHES = new TreeNodeTag<>("bellows.text");

  /** From Spark 4.3. */
  private static final String READS_ARCHIVES = "spark.sql.files.archive.reader.enabled";

  private TextScans() {}

  /** A subclass of either format may change what a file's rows mean. */
  public static boolean isText(SparkPlan plan) {
    return plan instanceof FileSourceScanExec scan
        && (isCsv(scan) || scan.relation().fileFormat().getClass() == JsonFileFormat.class);
  }

  private static boolean isCsv(FileSourceScanExec scan) {
    return scan.relation().fileFormat().getClass() == CSVFileFormat.class;
  }

  /** Why Spark's own reader must do this scan of text. */
  public static Optional<String> obstacle(SparkPlan plan) {
    try {
      format((FileSourceScanExec) plan);
      return Optional.empty();
    } catch (UnsupportedPlanException e) {
      return Optional.of("the engine does not support " + e.getMessage());
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.

      return Optional.of("its options could not be read: " + e);
    }
  }

  /** Notes the planner's choice for a scan of text. */
  public static void setInBatches(SparkPlan scan, boolean isInBatches) {
    scan.setTagValue(IN_BATCHES, isInBatches);
  }

  public static boolean isInBatches(SparkPlan plan) {
    return plan.getTagValue(IN_BATCHES).contains(true);
  }

  /** Whether that choice still holds when the scan runs, since a setting may have changed. */
  public static boolean givesBatches(SparkPlan plan) {
    return isInBatches(plan) && obstacle(plan).isEmpty();
  }

  /** Each batch is valid until the next is asked for, and has rows of only one file. */
  public static RDD<ColumnarBatch> batches(SparkPlan plan) {
    FileSourceScanExec scan = (FileSourceScanExec) plan;
    // This waits for the scan's subqueries, and makes Spark's checks of its schema.
    RDD<InternalRow> unused = scan.execute();
    SQLMetric rows = scan.longMetric("numOutputRows");
    return BlockRdds.map(
        files(scan),
        ColumnarBatch.class,
        batches ->
            Iterators.transform(
                batches,
                batch -> {
                  rows.add(batch.numRows());
                  return batch;
                }));
  }

  private static TextFormat format(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    SQLConf conf = relation.sparkSession().sessionState().conf();
    refuseIf(Boolean.parseBoolean(conf.getConfString(READS_ARCHIVES, "false")), READS_ARCHIVES);
    refuseIf(
        ResolveDefaultColumns.hasExistenceDefaultValues(scan.requiredSchema()),
        "a column with a default value");
    Types.of(scan);
    return isCsv(scan)
        ? CsvFormat.of(relation.dataSchema(), scan.requiredSchema(), relation.options(), conf)
        : JsonFormat.of(relation.dataSchema(), scan.requiredSchema(), relation.options(), conf);
  }

  @SuppressWarnings("unchecked") // Spark's columnar readers too give batches in place of rows.
  private static RDD<ColumnarBatch> files(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    FileScanRDD sparks = (FileScanRDD) scan.inputRDD();
    FileSourceOptions options = new FileSourceOptions(relation.options());
    TextReader reader =
        new TextReader(
            format(scan),
            Scala.list(scan.pushedDownFilters()),
            relation.partitionSchema(),
            options.ignoreCorruptFiles());
    HadoopSettings hadoop =
        new HadoopSettings(
            relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options()),
            scan.sparkContext());
    List<DataType> types =
        Stream.of(sparks.readSchema().fields()).map(StructField::dataType).toList();
    Function1<PartitionedFile, Iterator<?>> read =
        (Function1<PartitionedFile, Iterator<?>> & Serializable)
            file ->
                Scala.iterator(reader.read(file, hadoop.get())).map(batch -> batch.forSpark(types));
    RDD<?> files =
        new FileScanRDD(
            relation.sparkSession(),
            (Function1<PartitionedFile, Iterator<InternalRow>>) (Function1<?, ?>) read,
            sparks.filePartitions(),
            sparks.readSchema(),
            sparks.metadataColumns(),
            relation.fileFormat().fileConstantMetadataExtractors(),
            options);
    return (RDD<ColumnarBatch>) files;
  }
}
