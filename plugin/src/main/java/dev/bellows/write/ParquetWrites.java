package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Types;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/**
 * Gives Spark's write a faster encoder of Parquet. Folders, file names, statistics and the commit
 * stay Spark's.
 */
public final class ParquetWrites {
  private ParquetWrites() {}

  /** Why Spark's own encoder must do this write, if it must. */
  public static Optional<String> obstacle(WriteFilesExec write) {
    SQLConf conf = write.conf();
    if (write.fileFormat().getClass() != ParquetFileFormat.class) {
      return Optional.of("Bellows does not write the format " + write.fileFormat());
    }
    if (conf.writeLegacyParquetFormat()) {
      return Optional.of("Bellows does not write the legacy format");
    }
    if (hasConcurrentWriters(write)) {
      return Optional.of(
          "Bellows does not write with " + SQLConf.MAX_CONCURRENT_OUTPUT_FILE_WRITERS().key());
    }

    Stream<String> types =
        Scala.list(write.child().output()).stream()
            .map(Attribute::dataType)
            .filter(type -> !BatchShredder.supports(type))
            .map(type -> "the type " + type.simpleString());
    Stream<String> options =
        StreamSupport.stream(
                write
                    .session()
                    .sessionState()
                    .newHadoopConfWithOptions(write.options())
                    .spliterator(),
                false)
            .map(Map.Entry::getKey)
            .filter(FileLayout::ignores)
            .map(key -> "with the option " + key);
    return Stream.concat(types, options).findFirst().map(what -> "Bellows does not write " + what);
  }

  /**
   * The sort beneath a write, if it only brings each folder's rows together. Our encoder's task
   * does that for less.
   */
  public static Optional<SortExec> partitionSort(WriteFilesExec write) {
    return write.child() instanceof SortExec sort
            && !sort.global()
            && write.bucketSpec().isEmpty()
            && keysOf(sort.sortOrder())
                .allMatch(key -> isAmong(key, Scala.list(write.partitionColumns())))
        ? Optional.of(sort)
        : Optional.empty();
  }

  /** The child may give batches or rows. */
  public static SparkPlan withOurEncoder(SparkPlan plan) {
    WriteFilesExec write = (WriteFilesExec) plan;
    return new BellowsWriteFilesExec(write, WriteInput.withoutTransition(write.child()));
  }

  public static RDD<WriterCommitMessage> execute(SparkPlan child, WriteFilesSpec spec) {
    return executeWith(child, spec, new FileWriteTask(spec.description(), spec.committer()));
  }

  static RDD<WriterCommitMessage> executeWith(
      SparkPlan child, WriteFilesSpec spec, FileWriteTask task) {
    RDD<Batch> batches = clustered(child, spec.description());
    if (batches.partitions().length == 0) {
      // As in Spark, one task still writes a file with the schema.
      batches =
          batches.context().parallelize(Scala.<Batch>seq(List.of()), 1, Scala.tag(Batch.class));
    }
    return BlockRdds.map(batches, WriterCommitMessage.class, task);
  }

  /** A write to buckets always keeps its sort. */
  private static RDD<Batch> clustered(SparkPlan child, WriteJobDescription job) {
    RDD<Batch> batches = WriteInput.batches(child);
    List<Attribute> partitions = Scala.list(job.partitionColumns());
    List<Expression> sorted = keysOf(child.outputOrdering()).limit(partitions.size()).toList();
    if (job.bucketSpec().isDefined()
        || partitions.stream().allMatch(column -> isAmong(column, sorted))) {
      return batches;
    }
    List<ExprId> all = Scala.stream(job.allColumns()).map(Attribute::exprId).toList();
    List<Integer> keys = partitions.stream().map(column -> all.indexOf(column.exprId())).toList();
    List<DataType> types = Types.sparkTypes(child);
    return BlockRdds.map(batches, Batch.class, rows -> PartitionClusters.of(rows, keys, types));
  }

  private static Stream<Expression> keysOf(scala.collection.Seq<SortOrder> order) {
    return Scala.stream(order).map(SortOrder::child);
  }

  private static boolean isAmong(Expression key, List<? extends Expression> others) {
    return others.stream().anyMatch(key::semanticEquals);
  }

  /** Past its limit of open files, Spark sorts whole rows, which it does not get here. */
  private static boolean hasConcurrentWriters(WriteFilesExec write) {
    return write.conf().maxConcurrentOutputFileWriters() > 0
        && (write.partitionColumns().nonEmpty() || write.bucketSpec().isDefined());
  }
}
