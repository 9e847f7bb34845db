package dev.bellows.scan;

import static dev.bellows.LocalSpark.conf;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.offload.PlanReport;
import dev.bellows.servers.S3Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FormattedMode$;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Against a real S3 server, through Hadoop's S3A and through Iceberg's own client. */
class S3Test {
  private static final String FOLDER = "s3a://" + S3Server.BUCKET + "/sales";
  private static final String ROWS =
      "SELECT id, int(id % 9) AS shop, xxhash64(id) AS amount, sha1(string(id)) AS note FROM range(0, 400000, 1, 2)";

  private static S3Server server;
  private static Relay relay;

  @BeforeAll
  static void start() throws IOException {
    server = new S3Server(newFolder());
    relay = new Relay(server.port());
    SparkConf conf =
        conf()
            .set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .set("spark.sql.catalog.lake.type", "hadoop")
            .set("spark.sql.catalog.lake.warehouse", "s3a://" + S3Server.BUCKET + "/lake")
            .set("spark.sql.catalog.lake.io-impl", "org.apache.iceberg.aws.s3.S3FileIO")
            .set("spark.sql.catalog.lake.s3.endpoint", relay.endpoint())
            .set("spark.sql.catalog.lake.s3.path-style-access", "true")
            .set("spark.sql.catalog.lake.s3.access-key-id", S3Server.KEY)
            .set("spark.sql.catalog.lake.s3.secret-access-key", S3Server.SECRET)
            .set("spark.sql.catalog.lake.client.region", "us-east-1");
    S3Server.sparkSettings(relay.endpoint()).forEach(conf::set);
    LocalSpark.restart(conf);
    server.createBucket();
    spark().sql(ROWS).write().option("parquet.block.size", 2_000_000).parquet(FOLDER);
    spark().read().parquet(FOLDER).createOrReplaceTempView("sales");
  }

  @AfterAll
  static void stop() throws IOException {
    LocalSpark.stop();
    relay.close();
    server.close();
  }

  @Test
  void readsWhatItWroteAndShowsNoCredentials() {
    assertThatQuery("SELECT shop, max(note), min(amount), count(*) FROM sales GROUP BY shop")
        .isNative();
    assertThat(spark().table("sales").exceptAll(spark().sql(ROWS)).count()).isZero();
    assertThat(spark().table("sales").count()).isEqualTo(400_000);
    assertThat(
            spark()
                .sql("SELECT max(note) FROM sales")
                .queryExecution()
                .explainString(FormattedMode$.MODULE$))
        .contains("Bellows", FOLDER)
        .doesNotContain(S3Server.KEY, S3Server.SECRET);
  }

  @Test
  void fetchesOnlyTheColumnsAndRowGroupsThatItNeeds() {
    long all = bytesServed("SELECT max(note), max(amount), max(id) FROM sales", STAGED);
    String narrow = "SELECT max(amount) FROM sales";
    String selective = "SELECT max(note) FROM sales WHERE id BETWEEN 100000 AND 100500";
    for (Map<String, String> mode : List.of(FUSED, STAGED)) {
      assertThat(bytesServed(narrow, mode)).isBetween(400_000L * Long.BYTES, all / 5);
      assertThat(bytesServed(selective, mode)).isLessThan(all / 5);
    }
    assertThat(bytesServed(narrow, STAGED))
        .isLessThanOrEqualTo(bytesServed(narrow, LocalSpark.PLAIN) * 105 / 100);
  }

  @Test
  void outlastsDroppedConnections() {
    String query = "SELECT shop, max(note), sum(id) FROM sales GROUP BY shop ORDER BY shop";
    List<Row> expected =
        LocalSpark.with(LocalSpark.PLAIN, () -> spark().sql(query).collectAsList());
    for (Map<String, String> mode : List.of(FUSED, STAGED)) {
      relay.cutsLeft.set(5);
      assertThat(LocalSpark.with(mode, () -> spark().sql(query).collectAsList()))
          .isEqualTo(expected);
      assertThat(relay.cutsLeft).hasValue(0);
      QueryAssert.awaitNoNativeMemory();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("bellows-fetch"));
  }

  @Test
  void readsIcebergThroughItsOwnClient() {
    spark()
        .sql(
            """
            CREATE TABLE lake.db.sales USING iceberg PARTITIONED BY (bucket(2, shop))
            TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')
            AS SELECT * FROM sales WHERE id < 50000""");
    spark().sql("DELETE FROM lake.db.sales WHERE id % 1000 = 3");
    assertThatQuery("SELECT shop, max(note), count(*) FROM lake.db.sales GROUP BY shop").isNative();
  }

  private static long bytesServed(String sql, Map<String, String> mode) {
    return LocalSpark.with(
        mode,
        () -> {
          relay.bytesServed.set(0);
          Dataset<Row> query = spark().sql(sql);
          query.collectAsList();
          assertThat(PlanReport.of(query.queryExecution().executedPlan()).isFullyNative())
              .isEqualTo(!mode.equals(LocalSpark.PLAIN));
          return relay.bytesServed.get();
        });
  }
}
