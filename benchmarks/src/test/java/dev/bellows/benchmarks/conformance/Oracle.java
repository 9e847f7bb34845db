package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.QueryShape;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.benchmarks.tpch.Tpch;
import dev.bellows.offload.PlanReport;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Holds one application's answers to a suite's queries to plain Spark's. */
final class Oracle {
  static final Path DATA = Path.of("target", "test-data").toAbsolutePath();

  /** Large enough that every query finds rows. */
  private static final double TPCH_SCALE = 0.05;

  /** One way of planning a query. */
  record Mode(String fuse, boolean adaptive, boolean ansi) {}

  private static final List<Mode> MODES =
      List.of(
          new Mode("auto", true, true),
          new Mode("auto", false, false),
          new Mode("never", true, true),
          new Mode("never", false, false));

  private final SparkSession spark;
  private final SqlSuite suite;
  private final double scale;
  private final Map<Query, List<AnswerRow>> expected = new HashMap<>();

  Oracle(SparkSession spark, Path dataRoot, SqlSuite suite, double scale) {
    this.spark = spark;
    this.suite = suite;
    this.scale = scale;
    spark.conf().set("spark.bellows.enabled", false);
    spark.conf().set("spark.sql.shuffle.partitions", 4);
    SuiteData data = SuiteData.under(dataRoot, suite, scale);
    data.missingTables().forEach(table -> data.write(spark, table));
    data.registerViews(spark);
    // As at a large scale, only the small tables are broadcast, and the optimizer takes on the
    // others.
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "100k");
    spark.conf().set("spark.bellows.optimizer.minRows", 1000);
  }

  /** Outside the long suite, queries take turns at running without AQE and ANSI. */
  static List<Mode> modes(Query query) {
    int turn = query.name().hashCode() % 4;
    return Boolean.getBoolean("long")
        ? MODES
        : List.of(MODES.get(turn % 2), MODES.get(turn == 0 ? 3 : 2));
  }

  static Oracle ofTpch(SparkSession spark, Path dataRoot) {
    return new Oracle(spark, dataRoot, new Tpch(), TPCH_SCALE);
  }

  static SparkSession startLocalSpark() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.plugins", "dev.bellows.BellowsPlugin")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.ui.explainMode", "simple")
        .config("spark.sql.artifact.isolation.enabled", "false")
        .config("spark.hadoop.parquet.hadoop.vectored.io.enabled", "false")
        .getOrCreate();
  }

  List<AnswerRow> sparkAnswer(Query query) {
    return expected.computeIfAbsent(query, this::onPlainSpark);
  }

  /** Asserts Spark's answer, natively from scan to result, and gives the plan that ran. */
  SparkPlan check(Query query, Mode mode) {
    spark.conf().set("spark.sql.ansi.enabled", mode.ansi());
    List<AnswerRow> plain = sparkAnswer(query);
    spark.conf().set("spark.bellows.enabled", true);
    spark.conf().set("spark.bellows.fuse", mode.fuse());
    spark.conf().set("spark.sql.adaptive.enabled", mode.adaptive());
    Dataset<Row> result = spark.sql(suite.sql(query, scale));
    List<AnswerRow> rows = rows(result);
    SparkPlan plan = result.queryExecution().executedPlan();
    PlanReport report = PlanReport.of(plan);

    spark.conf().set("spark.bellows.enabled", false);
    assertThat(QueryShape.of(result).comparison(spark).difference(plain, rows))
        .as("%s in %s", query, mode)
        .isEmpty();
    assertThat(report).as("%s in %s", query, mode).matches(PlanReport::isFullyNative);
    assertThat(report.rules()).noneMatch(note -> note.contains("because it failed"));
    return plan;
  }

  private List<AnswerRow> onPlainSpark(Query query) {
    spark.conf().set("spark.bellows.enabled", false);
    Dataset<Row> result = spark.sql(suite.sql(query, scale));
    List<AnswerRow> rows = rows(result);
    assertThat(PlanReport.of(result.queryExecution().executedPlan()).fragments()).isZero();
    return rows;
  }

  private static List<AnswerRow> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(AnswerRow::of).toList();
  }
}
