package dev.bellows.benchmarks.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.benchmarks.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkRunnerTest {
  @Test
  void anEngineThatDiesFailsItsQueriesAndNamesItsLog(@TempDir Path folder) throws IOException {
    SuiteData hollow = SuiteData.under(folder, new Tpch(), 0.01);
    for (String table : hollow.missingTables()) {
      Files.createFile(Files.createDirectories(hollow.folder(table)).resolve("_SUCCESS"));
    }
    Query query = new Query("q6");
    Benchmark benchmark =
        new Benchmark(
            hollow,
            Optional.empty(),
            List.of(Contender.DUCKDB),
            List.of(query),
            new Resources(1, 2048, 4));

    BenchmarkResult result = BenchmarkRunner.run(benchmark, folder, line -> {});

    Path log = folder.resolve("duckdb.log");
    assertThat(result.engines().get(0).queries())
        .containsExactly(new QueryResult.Failed(query, "its JVM ended with status 1; see " + log));
    assertThat(result.failure()).contains("duckdb did not finish every query");
    assertThat(log).content().contains("No files found");
  }
}
