package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sqll                                  | Did you mean: bellows sql
          bench                                 | Missing required subcommand
          sql                                   | give the SQL to run
          sql x -f y                            | not both
          sql x --table sales                   | NAME=PATH
          sql x --table sales=                  | both a name and a path
          sql x --format xml                    | --format
          sql x --max-rows -1                   | --max-rows must be from 0
          sql x --no-warm-up                    | needs --compare
          sql x --conf spark.driver.memory=8g   | BELLOWS_JAVA_OPTS
          bench tpch --scale 0                  | --scale must be 0.001 or more
          bench tpch --scale NaN                | --scale must be 0.001 or more
          bench tpch --engines spark,flink      | is not one of [spark, comet, comet-tuned
          bench tpch --queries 1,23             | is not a query from 1 to 22
          bench tpch --memory lots              | is not a size
          bench tpch --memory 1g                | --memory must be 2g or more
          bench tpch --heap 14g                 | --heap must be less than --memory
          bench tpch --heap 800m --executors 2  | a heap of 512m in each JVM
          bench tpch --executors 3              | --executors must divide --cores
          bench tpch --shuffle-partitions 0     | --shuffle-partitions must be 1 or more
          bench tpch --runs 0                   | --runs must be 1 or more
          bench shapes --queries 1              | is not a query among [hot-key-join,
          bench tpcds --queries 14a,100         | '100' is not a query from 1 to 99
          bench tpcds --scale 2.5               | --scale must be under 1, or a whole number
          bench etl --engines spark,duckdb      | not on duckdb
          bench etl --spark-submit nowhere      | nowhere is none
          profile                               | Missing required parameter: 'LOG'
          profile x --format csv                | --format
          profile --compare x y z               | --compare takes two logs
          profile x --deadline soon             | is not a time such as 90s
          profile x --budget NaN                | is not a number of core-hours
          profile x --budget 1 --deadline 1h    | not both
          qualify                               | Missing required parameter: 'LOG'
          ingest                                | Missing required parameter: 'PIPELINE'
          ingest x --table readings             | is not a namespace and a name
          ingest x --from soon                  | is not earliest, latest
          maintain --table a.b                  | either a pipeline file, or --table and --catalog
          maintain x --orphan-age 1m            | --orphan-age must be 1h or more
          demo --cores 0                        | --cores must be 1 or more
          """)
  void wrongUseHasStatusTwo(String line, String message) {
    Invocation run = bellows((Object[]) line.split(" ")).failed(2, message, "--help");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void helpIsAResult() {
    assertThat(bellows("--help").succeeded().out()).contains("demo", "sql", "jar", "bench");
    assertThat(bellows("bench", "tpch", "-h").succeeded().out()).contains("bellows-unfused");
  }

  @Test
  void jarPrintsOneAbsolutePathAndNothingElse() {
    Invocation run = bellows("jar").succeeded();
    assertThat(run.out()).hasLineCount(1);
    assertThat(Path.of(run.out().strip())).isAbsolute().exists();
    assertThat(run.err()).isEmpty();
  }
}
