package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.tpch.TpchQuery;
import dev.bellows.engine.EngineException;
import dev.bellows.execution.SharedEngine;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
  static final Path DATA = Path.of("target", "test-data").toAbsolutePath();

  private static SparkSession spark;
  private static TpchOracle oracle;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "dev.bellows.BellowsPlugin")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .getOrCreate();
    oracle = new TpchOracle(spark, DATA);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @ParameterizedTest
  @MethodSource("dev.bellows.benchmarks.tpch.TpchQuery#all")
  void givesSparksAnswerNativelyAndKeepsNoMemory(TpchQuery query) throws EngineException {
    for (TpchOracle.Mode mode : TpchOracle.MODES) {
      String plan = oracle.check(query, mode).toString();

      assertThat(plan.contains("BellowsFused")).as(plan).isEqualTo(mode.fuse().equals("auto"));
      assertThat(SharedEngine.get().orElseThrow().bytesHeld()).isZero();
    }
  }
}
