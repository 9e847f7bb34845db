package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole way through: generated data, a JVM for each engine, and the reports. */
class MeasuringCommandsTest {
  @TempDir static Path root;
  @TempDir Path output;

  @Test
  @Tag("long")
  void demoChecksAll22Answers() {
    Invocation run =
        bellows("demo", "--scale", 0.01, "--data", data(), "--output", output).succeeded();
    assertThat(run.out())
        .containsPattern("Query +\\| +spark \\| +bellows")
        .containsPattern("Answers equal +\\| +- \\| +22/22");
    assertThat(run.err()).contains("100%");
  }

  @Test
  @Tag("long")
  void benchRunsTheChosenEnginesAndQueries() {
    Invocation run =
        bellows(
                "bench",
                "tpch",
                "--scale=0.01",
                "--warm-up-scale=0",
                "--memory=3500m",
                "--engines=bellows-unfused,duckdb,spark",
                "--queries=1,q3",
                "--data=" + data(),
                "--output=" + output)
            .succeeded();
    assertThat(run.out())
        .containsPattern("Query +\\| +spark \\| +duckdb \\| +bellows-unfused")
        .containsPattern("Answers equal +\\| +- \\| +1/2 \\| +2/2")
        .containsPattern("Fully native +\\| +- \\| +- \\| +2/2")
        .contains("duckdb q1 differs"); // Its averages are doubles.
    assertThat(run.err()).containsPattern("bellows-unfused q3 \\d+\\.\\d\\d s");
    assertThat(output.resolve("tpch.md")).hasContent(run.out());
    assertThat(output.resolve("tpch.json")).content().contains("\"overSpark\"");
    assertThat(output.resolve("tpch.svg")).content().contains("bellows-unfused");
  }

  @Test
  @Tag("long")
  void benchTpcdsReadsPartitionedTablesOnEachEngine() {
    // Even the smallest scale takes a minute to generate, and the benchmarks' tests have done so.
    Path data = Path.of("../benchmarks/target/test-data");
    Invocation run =
        bellows(
                "bench",
                "tpcds",
                "--scale=0.05",
                "--warm-up-scale=0",
                "--memory=3500m",
                "--engines=spark,duckdb,bellows",
                "--queries=21,62",
                "--data=" + data,
                "--output=" + output)
            .succeeded();
    assertThat(run.out())
        .startsWith("TPC-DS at scale 0.05")
        .containsPattern("Answers equal +\\| +- \\| +2/2 \\| +2/2");
    assertThat(data.resolve("tpcds-0.05/inventory/inv_date_sk=2450815")).isNotEmptyDirectory();
    assertThat(output.resolve("tpcds.md")).hasContent(run.out());
    assertThat(output.resolve("tpcds.json")).content().contains("\"benchmark\" : \"tpcds\"");
  }

  @Test
  @Tag("long")
  void benchEtlComparesTheTableOfEveryStep() {
    Invocation run =
        bellows(
                "bench",
                "etl",
                "--engines=spark,bellows",
                "--scale=0.01",
                "--warm-up-scale=0",
                "--memory=3500m",
                "--data=" + data(),
                "--output=" + output)
            .succeeded();
    assertThat(run.out())
        .containsPattern("Step +\\| +spark \\| +bellows")
        .containsPattern("sessions +\\| +\\d+\\.\\d\\d ")
        .containsPattern("Answers equal +\\| +- \\| +11/11");
    assertThat(output.resolve("etl.md")).hasContent(run.out());
  }

  @Test
  @Tag("long")
  void benchRulesComparesARuleOffAndOn() {
    Invocation run =
        bellows(
                "bench",
                "rules",
                "--scale=0.003",
                "--memory=3500m",
                "--workloads=scan-once,bloom-index",
                "--data=" + root,
                "--output=" + output)
            .succeeded();

    assertThat(run.out())
        .containsPattern("scan-once .* yes \\| +yes")
        .containsPattern("bloom-index .* yes \\| +yes");
    assertThat(output.resolve("rules.md")).hasContent(run.out());
    assertThat(output.resolve("rules.json")).content().contains("\"bytesShuffled\"");
  }

  @Test
  @Tag("long")
  void benchRunsHardShapesFromIcebergOnTwoExecutors() {
    Invocation run =
        bellows(
                "bench",
                "shapes",
                "--scale=0.002",
                "--warm-up-scale=0",
                "--memory=3g",
                "--heap=2g",
                "--executors=2",
                "--shuffle-partitions=3",
                "--iceberg",
                "--engines=spark,bellows",
                "--queries=hot-key-join,small-files",
                "--data=" + root,
                "--output=" + output)
            .succeeded();

    assertThat(run.out())
        .startsWith("Hard shapes at scale 0.002 from Iceberg tables")
        .containsPattern("Answers equal +\\| +- \\| +2/2")
        .containsPattern("Fully native +\\| +- \\| +2/2")
        .containsPattern("Resident MB +\\| +\\d{3,} ");
    assertThat(root.resolve("shapes-0.002/iceberg/visits/data")).isNotEmptyDirectory();
  }

  @Test
  void anOutputThatIsAFileFailsBeforeAnythingRuns() throws IOException {
    Path file = Files.createFile(output.resolve("taken"));
    bellows("bench", "tpch", "--scale=0.01", "--engines=duckdb", "--output", file)
        .failed(1, file.toString());
  }

  /** Both Spark and DuckDB would read these characters as a pattern. */
  private static Path data() {
    return root.resolve("it's [data]");
  }
}
