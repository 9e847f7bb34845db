package dev.bellows.benchmarks.etl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.PlainSpark;
import dev.bellows.benchmarks.suite.SuiteData;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two engines also agree on tables that are empty or all null, so this checks that none is. */
@Tag("long")
class EtlJobTest {
  private static final int EVENTS = 10_000;

  @TempDir static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void runTheJob() {
    spark = PlainSpark.start();
    SuiteData raw = SuiteData.under(folder, new Etl(), EVENTS / 1e6);
    raw.missingTables().forEach(table -> raw.write(spark, table));
    EtlJob job = new EtlJob(spark, raw, folder.resolve("lake"));
    for (EtlStep step : EtlStep.values()) {
      job.run(step);
    }
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void everyTableHasARowWithoutNulls() {
    for (EtlStep step : EtlStep.values()) {
      assertThat(spark.table(step.table()).collectAsList())
          .as(step.table())
          .anyMatch(row -> !row.anyNull());
    }
  }

  @Test
  void dropsBrokenLinesAndSecondDeliveries() {
    assertThat(number("count(*) from parsed")).isGreaterThan(EVENTS);
    assertThat(number("count(*) from events"))
        .isBetween(EVENTS - 30L, EVENTS - 1L)
        .isEqualTo(number("count(distinct event_id) from parsed"));
  }

  @Test
  void sessionsHoldSeveralClicksAndLoseNone() {
    long clicks = number("count(user_id) from events");
    assertThat(number("sum(clicks) from sessions")).isEqualTo(clicks);
    assertThat(number("count(*) from sessions")).isBetween(clicks / 10, clicks / 6);
  }

  @Test
  void cachesClicksAndPartitionsByDay() {
    assertThat(spark.catalog().isCached("clicks")).isTrue();
    assertThat(folder.resolve("lake/sessions/day=2025-01-10")).isNotEmptyDirectory();
  }

  private static long number(String query) {
    return spark.sql("select " + query).first().getLong(0);
  }
}
