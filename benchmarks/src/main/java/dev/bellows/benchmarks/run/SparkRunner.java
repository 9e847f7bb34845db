package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.tpch.TpchData;
import dev.bellows.offload.PlanReport;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Spark in local mode, alone or with a plug-in. */
final class SparkRunner implements QueryRunner {
  private final Engine engine;
  private final SparkSession spark;

  SparkRunner(Engine engine, Resources resources) {
    this.engine = engine;
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("tpch-" + engine)
            .master("local[" + resources.cores() + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", resources.shufflePartitions());
    engine.settings(resources).forEach(builder::config);
    this.spark = builder.getOrCreate();
  }

  void write(TpchData data, String table) {
    data.write(spark, table);
  }

  @Override
  public void use(TpchData data) {
    data.registerViews(spark);
  }

  @Override
  public Event.Answered run(String sql) {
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
        rows.stream().map(AnswerRow::of).toList(),
        engine.isBellows() ? offload(plan) : null);
  }

  private static Offload offload(SparkPlan plan) {
    PlanReport report = PlanReport.of(plan);
    return new Offload(
        report.isFullyNative(), report.fragments(), report.replays(), report.fallbacks());
  }

  @Override
  public void close() {
    spark.stop();
  }
}
