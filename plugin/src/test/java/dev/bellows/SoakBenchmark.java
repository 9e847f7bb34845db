package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/**
 * Shows what an application holds as it runs many small queries, no two alike. Run it by its name.
 */
class SoakBenchmark {
  private static final int QUERIES = Integer.getInteger("queries", 10_000);
  private static final List<String> TEMPLATES =
      List.of(
          "SELECT shop, sum(id) FROM sales WHERE id > %s GROUP BY shop",
          "SELECT max(name) FROM sales JOIN shops USING (shop) WHERE id > %s",
          "SELECT id FROM sales WHERE id > %s ORDER BY note LIMIT 3",
          "SELECT count(*) FROM sales WHERE note RLIKE '^a.*b' OR id = %s",
          "SELECT id, note FROM sales WHERE id = %s");

  @Test
  void runsManySmallQueries() throws IOException {
    table(
        "sales",
        "SELECT id, id %% 9 AS shop, md5(string(id)) AS note FROM range(0, %s, 1, 2)"
            .formatted(QUERIES + 10));
    table("shops", "SELECT id AS shop, 'shop ' || id AS name FROM range(0, 9, 1, 1)");
    for (int number = 1; number <= QUERIES; number++) {
      spark().conf().set("spark.bellows.fuse", number % 2 == 0 ? "auto" : "never");
      Dataset<Row> query = spark().sql(TEMPLATES.get(number % TEMPLATES.size()).formatted(number));
      assertThat(query.collectAsList()).isNotEmpty();
      assertThat(PlanReport.of(query.queryExecution().executedPlan()).isFullyNative()).isTrue();
      if (number % (QUERIES / 10) == 0) {
        print(number);
      }
    }
  }

  private static void print(int queries) throws IOException {
    System.gc();
    int javaThreads = ManagementFactory.getThreadMXBean().getThreadCount();
    System.out.printf(
        "%d queries: %d MB of live heap, %d open files, %d MB resident, %d Java threads, %d others%n",
        queries,
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount(),
        ProcessStatus.read("VmRSS") >> 10,
        javaThreads,
        ProcessStatus.read("Threads") - javaThreads);
  }
}
