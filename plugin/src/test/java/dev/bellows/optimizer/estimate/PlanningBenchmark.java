package dev.bellows.optimizer.estimate;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times the planning of a join over 100,000 files, which Spark has listed. Run it by its name. */
class PlanningBenchmark {
  private static final Map<String, String> UNFUSED = Map.of("spark.bellows.fuse", "never");

  @Test
  void plansAJoinOverManyFiles(@TempDir Path folder) throws IOException {
    table("items", "SELECT id AS item, id % 20000 AS brand FROM range(100000)");
    table("shops", "SELECT id AS shop, id % 12 AS region FROM range(3000000)");
    Path one = table("sales", "SELECT id AS item, id * 7 AS shop FROM range(0, 100, 1, 1)");
    LongStream.range(0, 30)
        .forEach(run -> Stream.of(LocalSpark.PLAIN, UNFUSED).forEach(PlanningBenchmark::millis));
    copy(one, folder);
    LocalSpark.view("sales", folder);

    System.out.printf(
        "Planning on 100,000 files: first with Bellows %d ms; then medians of Spark %d ms, unfused %d ms, fused %d ms%n",
        millis(UNFUSED), median(LocalSpark.PLAIN), median(UNFUSED), median(Map.of()));
    assertThat(PlanReport.of(plan(UNFUSED)).rules())
        .anyMatch(rule -> rule.startsWith("Join order"));
  }

  private static void copy(Path table, Path target) throws IOException {
    try (Stream<Path> files = Files.list(table)) {
      byte[] bytes =
          Files.readAllBytes(
              files.filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow());
      for (int day = 0; day < 1000; day++) {
        Path partition = Files.createDirectory(target.resolve("day=" + day));
        for (int file = 0; file < 100; file++) {
          Files.write(partition.resolve(file + ".parquet"), bytes);
        }
      }
    }
  }

  private static long median(Map<String, String> settings) {
    return LongStream.range(0, 9).map(run -> millis(settings)).sorted().toArray()[4];
  }

  private static long millis(Map<String, String> settings) {
    long start = System.nanoTime();
    plan(settings);
    return (System.nanoTime() - start) / 1_000_000;
  }

  private static SparkPlan plan(Map<String, String> settings) {
    return with(
        settings,
        () ->
            spark()
                .sql(
                    "SELECT region, count(*) FROM sales JOIN shops USING (shop) JOIN items USING (item) WHERE brand = 7 GROUP BY 1")
                .queryExecution()
                .executedPlan());
  }
}
