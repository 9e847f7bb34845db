package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.QueryShape;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.Storage;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Runs SQL on Spark, alone or with a plug-in. */
final class SparkRunner implements QueryRunner {
  private final SqlSuite suite;
  private final Contender engine;
  private final Storage storage;
  private final SparkSession spark;

  SparkRunner(SqlSuite suite, Contender engine, Resources resources) {
    this.suite = suite;
    this.engine = engine;
    this.storage = resources.storage();
    this.spark = LocalSpark.start(engine, resources);
  }

  @Override
  public void use(SuiteData data) {
    storage.registerViews(spark, data);
  }

  @Override
  public Event.Answered run(WorkerAssignment.Step step) {
    String sql = suite.sql(step.query(), step.data().scale());
    spark.sparkContext().setJobDescription(step.description());
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(sql);
    List<Row> rows = query.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;

    SparkPlan plan = query.queryExecution().executedPlan();
    // Comet turns itself off with only a log line, and Spark's time would then pass for its own.
    if (engine.isComet() && !plan.toString().contains("Comet")) {
      throw new IllegalStateException("Comet ran no part of the query");
    }
    return new Event.Answered(
        seconds,
        rows.size(),
        rows.stream().map(AnswerRow::of).toList(),
        QueryShape.of(query).leeway(),
        engine.isBellows() ? Offload.of(plan) : null);
  }

  @Override
  public void close() {
    spark.stop();
  }
}
