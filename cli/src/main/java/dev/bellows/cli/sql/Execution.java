package dev.bellows.cli.sql;

import dev.bellows.benchmarks.answer.AnswerRow;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;

/** One finished run of a statement. */
record Execution(Dataset<Row> dataset, List<Row> rows, double seconds) {
  /** The time covers parsing and planning too. */
  static Execution of(Supplier<Dataset<Row>> statement) {
    long start = System.nanoTime();
    Dataset<Row> dataset = statement.get();
    List<Row> rows = dataset.collectAsList();
    return new Execution(dataset, rows, (System.nanoTime() - start) / 1e9);
  }

  /** The plan that did the work. That of a command hides behind the node that holds its result. */
  SparkPlan plan() {
    SparkPlan plan = dataset.queryExecution().executedPlan();
    return plan instanceof CommandResultExec command ? command.commandPhysicalPlan() : plan;
  }

  List<AnswerRow> answer() {
    return rows.stream().map(AnswerRow::of).toList();
  }

  String time() {
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
