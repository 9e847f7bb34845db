package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.cli.sql.EmbeddedSpark;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code qualify} reads from a real log of plain Spark, against what the plug-in does. */
class QualifyCommandTest {
  private static final String NATIVE =
      "select a.shop, sum(a.amount * 1.5), count(distinct b.item) from sales a join sales b on a.id = b.id"
          + " where substr(a.item, 1, 4) = 'item' and year(a.day) > 1900 group by a.shop order by 1";
  private static final String MIXED =
      "select histogram_numeric(amount, 5) from sales where soundex(item) like 'I%'";

  @TempDir Path folder;

  @Test
  @Tag("long")
  void namesWhatThePlugInLeavesToSpark() throws IOException {
    Path sales = folder.resolve("sales");
    Path logs = Files.createDirectory(folder.resolve("logs"));
    try (SparkSession spark = EmbeddedSpark.start(Map.of())) {
      spark
          .sql(
              "select id, id % 9 shop, id % 97 amount, concat('item', id % 5) item, date '2024-01-01' day from range(50000)")
          .write()
          .parquet(sales.toString());
      spark.read().parquet(sales.toString()).createOrReplaceTempView("sales");
      assertThat(run(spark, NATIVE).isFullyNative()).isTrue();
      PlanReport mixed = run(spark, MIXED);
      assertThat(mixed.fallbacks())
          .contains(
              "ObjectHashAggregate: the engine does not support the aggregate histogram_numeric");
      assertThat(mixed.callbacks()).containsExactly("the function soundex");
    }
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.eventLog.enabled", true)
            .config("spark.eventLog.dir", logs.toString())
            .getOrCreate()) {
      spark.read().parquet(sales.toString()).createOrReplaceTempView("sales");
      List.of(NATIVE, MIXED).forEach(sql -> spark.sql(sql).collectAsList());
    }

    JsonNode application =
        new ObjectMapper()
            .readTree(bellows("qualify", logs, "--format", "json").succeeded().out())
            .at("/applications/0");
    assertThat(application.path("staysOnSpark").findValuesAsText("reason"))
        .filteredOn(reason -> reason.contains(": "))
        .containsExactlyInAnyOrder(
            "ObjectHashAggregate: the engine does not support the aggregate histogram_numeric",
            "Filter: Spark's code computes soundex");
    assertThat(application.at("/savedMillis/low").asLong()).isPositive();
  }

  private static PlanReport run(SparkSession spark, String sql) {
    Dataset<Row> query = spark.sql(sql);
    query.collectAsList();
    return PlanReport.of(query.queryExecution().executedPlan());
  }
}
