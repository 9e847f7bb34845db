package dev.bellows.write;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.interop.Scala;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.delta.constraints.Constraint;
import org.apache.spark.sql.delta.files.DeltaFileFormatWriter$;
import org.apache.spark.sql.delta.stats.DeltaJobStatisticsTracker;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.WriteJobStatsTracker;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import scala.Option;
import scala.collection.immutable.Seq;

/** One task of a write to Delta. Delta's own task runs, and sees only the partition columns. */
final class DeltaWriteTask extends FileWriteTask {
  private static final long serialVersionUID = 1L;

  /** Unlike Spark's, it tells the committer the types of the partition columns. */
  private static final Method DELTAS_TASK = deltasTask();

  private final DeltaConstraints constraints;

  private DeltaWriteTask(WriteFilesSpec spec, DeltaConstraints constraints) {
    super(spec.description(), spec.committer());
    this.constraints = constraints;
  }

  static RDD<WriterCommitMessage> over(
      SparkPlan query, Seq<Constraint> constraints, WriteFilesSpec spec) {
    return ParquetWrites.executeWith(
        WriteInput.withoutTransition(query),
        spec,
        new DeltaWriteTask(spec, new DeltaConstraints(query, constraints)));
  }

  @Override
  public Iterator<WriterCommitMessage> apply(Iterator<Batch> batches) {
    return super.apply(Iterators.transform(batches, constraints.checker()::apply));
  }

  @Override
  WriteJobStatsTracker overBatches(
      WriteJobStatsTracker tracker, List<Integer> dataColumns, BatchCursor cursor) {
    return tracker instanceof DeltaJobStatisticsTracker deltas
        ? DeltaStatistics.inPlaceOf(deltas, dataColumns, cursor)
        : tracker;
  }

  @Override
  WriterCommitMessage deal(
      WriteJobDescription keyJob,
      String jobTrackerId,
      FileCommitProtocol committer,
      Iterator<InternalRow> keys) {
    TaskContext task = TaskContext.get();
    Map<String, DataType> partitionTypes =
        Scala.stream(keyJob.partitionColumns())
            .collect(Collectors.toMap(Attribute::name, Attribute::dataType));
    try {
      return (WriterCommitMessage)
          DELTAS_TASK.invoke(
              DeltaFileFormatWriter$.MODULE$,
              keyJob,
              jobTrackerId,
              task.stageId(),
              task.partitionId(),
              (int) task.taskAttemptId() & Integer.MAX_VALUE,
              committer,
              Scala.iterator(keys),
              Option.empty(),
              Scala.map(partitionTypes));
    } catch (InvocationTargetException e) {
      // Spark acts on the class of a task's error.
      Platform.throwException(e.getCause());
      throw new AssertionError(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Delta's task", e);
    }
  }

  private static Method deltasTask() {
    Method task =
        Stream.of(DeltaFileFormatWriter$.class.getDeclaredMethods())
            .filter(method -> method.getName().equals("executeTask"))
            .findFirst()
            .orElseThrow();
    task.setAccessible(true);
    return task;
  }
}
