package dev.bellows.python;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Layout;
import dev.bellows.columnar.Region;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.resume.BatchProjection;
import dev.bellows.resume.BatchRdds;
import dev.bellows.resume.BatchZip;
import dev.bellows.resume.RowRanges;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/** The RDDs of the operators that call Python on batches. */
public final class PythonRdds {
  private PythonRdds() {}

  /** Only the arguments go to Python. The other columns wait, packed, for the results. */
  static RDD<ColumnarBatch> evaluate(BellowsArrowEvalPythonExec operator) {
    PythonCalls calls = PythonCalls.of(Scala.list(operator.udfs()));
    ArrowRunners.Runner runner = SparkRunners.find().orElseThrow().forCalls(operator, calls);
    List<Attribute> input = Scala.list(operator.child().output());
    List<Expression> columns = new ArrayList<>(input);
    columns.addAll(calls.arguments());
    List<ValueType> types = columns.stream().map(column -> Types.of(column.dataType())).toList();
    List<ValueType> inputTypes = Types.of(operator.child());
    List<DataType> results =
        Scala.list(operator.resultAttrs()).stream().map(Attribute::dataType).toList();
    return BatchRdds.map(
        operator,
        (batches, partition, task) -> {
          BlockQueue waiting = new BlockQueue(task);
          Iterator<Batch> withArguments =
              new BatchProjection(columns, input, task.partitionId()).apply(batches);
          Iterator<ColumnarBatch> answers =
              runner.run(new ArrowFeed(withArguments, types, input.size(), waiting::add), task);
          return new BatchZip(
              new RowRanges(
                  Iterators.transform(waiting, block -> Blocks.onHeap(block, inputTypes)),
                  inputTypes),
              new RowRanges(
                  Iterators.transform(answers, batch -> Batch.of(batch, results)),
                  results.stream().map(Types::of).toList()));
        });
  }

  static RDD<ColumnarBatch> map(BellowsMapInBatchExec operator) {
    ArrowRunners.Runner runner = SparkRunners.find().orElseThrow().forMap(operator);
    List<ValueType> struct = List.of(Types.of(operator.child().schema()));
    List<DataType> results = Types.sparkTypes(operator);
    return BatchRdds.map(
        operator,
        (batches, partition, task) -> {
          Iterator<Batch> structs = Iterators.transform(batches, PythonRdds::asStruct);
          return Iterators.transform(
              Iterators.filter(
                  runner.run(new ArrowFeed(structs, struct, 0, none -> {}), task),
                  batch -> batch.numRows() > 0),
              batch -> Batch.of(batch, results));
        });
  }

  private static Batch asStruct(Batch batch) {
    return new Batch(
        batch.rows(),
        List.of(
            new Column(
                Layout.STRUCT, false, Region.NONE, Region.NONE, Region.NONE, batch.columns())));
  }

  static Option<String> artifactsInUse() {
    return JobArtifactSet.getCurrentJobArtifactState().map(state -> state.uuid());
  }

  /** A new set of those that Spark's runners count in. */
  static scala.collection.immutable.Map<String, SQLMetric> metrics(SparkPlan operator) {
    return operator
        .session()
        .withActive(
            () ->
                new ArrowEvalPythonExec(
                        Scala.seq(List.of()),
                        Scala.seq(List.of()),
                        operator,
                        PythonEvalType.SQL_SCALAR_PANDAS_UDF())
                    .metrics());
  }
}
