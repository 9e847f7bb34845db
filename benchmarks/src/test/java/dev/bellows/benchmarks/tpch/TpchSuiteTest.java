package dev.bellows.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SuiteData;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TpchSuiteTest {
  private static final Tpch SUITE = new Tpch();

  @Test
  void dividesTheFractionOfQ11ByTheScale() {
    Query q11 = new Query("q11");
    assertThat(SUITE.sql(q11, 1)).contains("* 0.0001000000");
    assertThat(SUITE.sql(q11, 10)).contains("* 0.0000100000");
    assertThat(SUITE.sql(q11, 0.3)).contains("* 0.0003333333");
  }

  @Test
  void namesTheFolderOfEachScale() {
    assertThat(SuiteData.under(Path.of("data"), SUITE, 10).directory()).hasFileName("tpch-10");
    assertThat(SuiteData.under(Path.of("data"), SUITE, 0.1).directory()).hasFileName("tpch-0.1");
  }
}
