package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.spark.network.TransportContext;
import org.apache.spark.network.server.TransportServer;
import org.apache.spark.network.shuffle.ExternalBlockHandler;
import org.apache.spark.network.util.MapConfigProvider;
import org.apache.spark.network.util.TransportConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Reads a native shuffle again from the shuffle service, after dynamic allocation has released
 * every executor. It fails if a check does.
 */
public final class ElasticJob {
  private static final String QUERY = "SELECT id % 5000 AS k, sum(id) FROM numbers GROUP BY 1";

  private ElasticJob() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    // Spark's own service listens on every address, so this starts its parts on loopback.
    TransportConf transport = new TransportConf("shuffle", MapConfigProvider.EMPTY);
    try (TransportContext context =
            new TransportContext(transport, new ExternalBlockHandler(transport, null));
        TransportServer service = context.createServer("127.0.0.1", 0, List.of());
        SparkSession spark =
            SparkSession.builder()
                .config("spark.shuffle.service.enabled", true)
                .config("spark.shuffle.service.port", service.getPort())
                .config("spark.shuffle.readHostLocalDisk", false)
                .config("spark.dynamicAllocation.enabled", true)
                .config("spark.dynamicAllocation.shuffleTracking.enabled", false)
                .config("spark.dynamicAllocation.executorIdleTimeout", "3s")
                .config("spark.executor.cores", 1)
                .config("spark.sql.shuffle.partitions", 4)
                .config("spark.bellows.fuse", "never")
                .config("spark.bellows.enabled", false)
                .getOrCreate()) {
      spark.range(0, 200_000, 1, 4).write().parquet(args[0]);
      spark.read().parquet(args[0]).createOrReplaceTempView("numbers");
      List<Row> expected = spark.sql(QUERY).collectAsList();
      spark.conf().set("spark.bellows.enabled", true);
      Dataset<Row> query = spark.sql(QUERY);
      query.collectAsList();

      while (!spark.sparkContext().getExecutorIds().isEmpty()) {
        Thread.sleep(100);
      }

      assertThat(query.collectAsList()).hasSameSizeAs(expected).hasSameElementsAs(expected);
      query.explain();
    }
  }
}
