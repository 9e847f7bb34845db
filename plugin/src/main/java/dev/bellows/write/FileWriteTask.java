package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.interop.Scala;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.SparkHadoopWriterUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.datasources.FileFormatWriter$;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.WriteJobStatsTracker;
import scala.Option;

/**
 * One task of a write to a folder. Spark's own task runs, and so names the files, starts new ones
 * for partitions, buckets and {@code maxRecordsPerFile}, counts, commits and aborts. But it sees
 * only the partition and bucket columns, while the files take all data columns from the batch.
 */
class FileWriteTask implements BlockRdds.PartitionFunction<Batch, WriterCommitMessage> {
  private static final long serialVersionUID = 1L;

  private final WriteJobDescription job;

  @SuppressWarnings("serial") // Spark sends it to tasks in the same way.
  private final FileCommitProtocol committer;

  private final String jobTrackerId;

  @SuppressWarnings("JavaUtilDate")
  FileWriteTask(WriteJobDescription job, FileCommitProtocol committer) {
    this.job = job;
    this.committer = committer;
    jobTrackerId = SparkHadoopWriterUtils.createJobTrackerID(new Date());
  }

  @Override
  public Iterator<WriterCommitMessage> apply(Iterator<Batch> batches) {
    List<Attribute> all = Scala.list(job.allColumns());
    List<Attribute> data = Scala.list(job.dataColumns());
    List<Attribute> bucketColumns = data.stream().filter(this::decidesBucket).toList();
    List<Attribute> keyColumns =
        Stream.concat(Scala.stream(job.partitionColumns()), bucketColumns.stream()).toList();

    BatchCursor cursor = new BatchCursor(batches);
    KeyRows keys = new KeyRows(positions(keyColumns), place -> all.get(place).dataType());
    SparkFiles files =
        new SparkFiles(
            job.outputWriterFactory(),
            DataTypeUtils.fromAttributes(Scala.seq(data)),
            positions(data),
            cursor);
    Iterator<InternalRow> rows =
        cursor.rows(
            () -> {
              keys.moveTo(cursor.batch(), cursor.position());
              return keys.row();
            });
    List<WriteJobStatsTracker> trackers =
        Scala.stream(job.statsTrackers())
            .map(tracker -> overBatches(tracker, positions(data), cursor))
            .toList();
    WriteJobDescription keyJob = jobOver(keyColumns, bucketColumns, files, trackers);
    return List.of(deal(keyJob, jobTrackerId, committer, rows)).iterator();
  }

  /** A tracker sees only the keys, so one that reads other values must be replaced. */
  WriteJobStatsTracker overBatches(
      WriteJobStatsTracker tracker, List<Integer> dataColumns, BatchCursor cursor) {
    return tracker;
  }

  /** Runs the task that deals the rows to files. */
  WriterCommitMessage deal(
      WriteJobDescription keyJob,
      String jobTrackerId,
      FileCommitProtocol committer,
      Iterator<InternalRow> keys) {
    TaskContext task = TaskContext.get();
    return FileFormatWriter$.MODULE$.executeTask(
        keyJob,
        jobTrackerId,
        task.stageId(),
        task.partitionId(),
        (int) task.taskAttemptId() & Integer.MAX_VALUE,
        committer,
        Scala.iterator(keys),
        Option.empty());
  }

  private boolean decidesBucket(Attribute column) {
    return job.bucketSpec().isDefined()
        && job.bucketSpec().get().bucketIdExpression().references().contains(column);
  }

  private List<Integer> positions(List<Attribute> columns) {
    List<ExprId> all = Scala.stream(job.allColumns()).map(Attribute::exprId).toList();
    return columns.stream().map(column -> all.indexOf(column.exprId())).toList();
  }

  private WriteJobDescription jobOver(
      List<Attribute> allColumns,
      List<Attribute> dataColumns,
      OutputWriterFactory files,
      List<WriteJobStatsTracker> trackers) {
    return new WriteJobDescription(
        job.uuid(),
        job.serializableHadoopConf(),
        files,
        Scala.seq(allColumns),
        Scala.seq(dataColumns),
        job.partitionColumns(),
        job.bucketSpec(),
        job.path(),
        job.customPartitionLocations(),
        job.maxRecordsPerFile(),
        job.timeZoneId(),
        Scala.seq(trackers));
  }
}
