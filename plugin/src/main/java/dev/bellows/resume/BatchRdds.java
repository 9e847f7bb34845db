package dev.bellows.resume;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Types;
import dev.bellows.interop.RddShim;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function3;
import scala.Option;

/** The RDDs of the operators that take batches and give batches. */
public final class BatchRdds {
  private BatchRdds() {}

  /** What an operator does in a task. */
  public interface Step extends Serializable {
    /** No batch of the input is empty. The partition is the operator's own, and not the task's. */
    Iterator<Batch> apply(Iterator<Batch> input, int partition, TaskContext task);
  }

  /** Runs a step over the batches of the operator's one child. */
  public static RDD<ColumnarBatch> map(SparkPlan operator, Step step) {
    SparkPlan child = operator.children().head();
    List<DataType> given = Types.sparkTypes(child);
    List<DataType> made = Types.sparkTypes(operator);
    return RddShim.mapPartitions(
        child.executeColumnar(),
        (Function3<
                    TaskContext,
                    Object,
                    scala.collection.Iterator<ColumnarBatch>,
                    scala.collection.Iterator<ColumnarBatch>>
                & Serializable)
            (task, partition, batches) -> {
              Iterator<Batch> input =
                  Scala.iterator(
                      batches
                          .filter(batch -> batch.numRows() > 0)
                          .map(batch -> Batch.of(batch, given)));
              return Scala.iterator(step.apply(input, (Integer) partition, task))
                  .map(batch -> batch.forSpark(made));
            },
        Scala.tag(ColumnarBatch.class));
  }

  static RDD<ColumnarBatch> project(BellowsProjectExec project) {
    List<Expression> columns = Scala.list(project.expressions());
    List<Attribute> input = Scala.list(project.child().output());
    return map(
        project,
        (batches, partition, task) ->
            new BatchProjection(columns, input, partition).apply(batches));
  }

  static RDD<ColumnarBatch> coalesce(RDD<ColumnarBatch> input, int partitions) {
    // The plan counts on there being one partition, even with no rows.
    return partitions == 1 && input.getNumPartitions() == 0
        ? input
            .sparkContext()
            .parallelize(Scala.seq(List.<ColumnarBatch>of()), 1, Scala.tag(ColumnarBatch.class))
        : input.coalesce(partitions, false, Option.empty(), null);
  }
}
