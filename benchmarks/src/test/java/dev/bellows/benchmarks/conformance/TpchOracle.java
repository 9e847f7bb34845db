package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.answer.AnswerComparison;
import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.tpch.TpchData;
import dev.bellows.benchmarks.tpch.TpchQuery;
import dev.bellows.offload.PlanReport;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Holds one application's TPC-H answers to plain Spark's. */
final class TpchOracle {
  /** Large enough that every query finds rows. */
  private static final double SCALE = 0.05;

  /** One way of planning a query. */
  record Mode(String fuse, boolean adaptive, boolean ansi) {}

  static final List<Mode> MODES =
      List.of(
          new Mode("auto", true, true),
          new Mode("auto", false, false),
          new Mode("never", true, true),
          new Mode("never", false, false));

  private final SparkSession spark;
  private final Map<TpchQuery, List<AnswerRow>> expected = new HashMap<>();

  TpchOracle(SparkSession spark, Path dataRoot) {
    this.spark = spark;
    TpchData data = TpchData.under(dataRoot, SCALE);
    data.missingTables().forEach(table -> data.write(spark, table));
    data.registerViews(spark);
    spark.conf().set("spark.sql.shuffle.partitions", 4);
    // As at a large scale, only the small tables are broadcast.
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "100k");
  }

  /** Asserts Spark's answer, natively from scan to result, and gives the plan that ran. */
  SparkPlan check(TpchQuery query, Mode mode) {
    List<AnswerRow> plain = expected.computeIfAbsent(query, this::onPlainSpark);
    spark.conf().set("spark.bellows.enabled", true);
    spark.conf().set("spark.bellows.fuse", mode.fuse());
    spark.conf().set("spark.sql.adaptive.enabled", mode.adaptive());
    spark.conf().set("spark.sql.ansi.enabled", mode.ansi());
    Dataset<Row> result = spark.sql(query.sql(SCALE));

    assertThat(AnswerComparison.exact(query.sortColumns()).difference(plain, rows(result)))
        .as("%s in %s", query, mode)
        .isEmpty();
    SparkPlan plan = result.queryExecution().executedPlan();
    assertThat(PlanReport.of(plan)).as("%s in %s", query, mode).matches(PlanReport::isFullyNative);
    return plan;
  }

  private List<AnswerRow> onPlainSpark(TpchQuery query) {
    spark.conf().set("spark.bellows.enabled", false);
    Dataset<Row> result = spark.sql(query.sql(SCALE));
    List<AnswerRow> rows = rows(result);
    assertThat(PlanReport.of(result.queryExecution().executedPlan()).fragments()).isZero();
    assertThat(rows).as("%s", query).isNotEmpty();
    assertThat(rows.get(0).cells()).as("%s", query).doesNotContainNull();
    return rows;
  }

  private static List<AnswerRow> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(AnswerRow::of).toList();
  }
}
