package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bellows.cli.sql.EmbeddedSpark;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One real application with Bellows, in Chromium: live, in the History Server and as a profile. */
class BrowserCasesTest {

  private static final int BLUE = 0x2a6fb0;
  private static final int TILE = 0xf1f4f8;

  @TempDir static Path folder;

  private static Path logs;
  private static String id;
  private static Chromium live;

  @BeforeAll
  static void runApplication() throws IOException, InterruptedException {
    logs = Files.createDirectory(folder.resolve("logs"));
    try (SparkSession spark =
        EmbeddedSpark.start(
            Map.of(
                "spark.app.name", "Daily sales",
                "spark.ui.enabled", "true",
                "spark.ui.port", "0",
                "spark.eventLog.enabled", "true",
                "spark.eventLog.dir", logs.toString()))) {
      String sales = folder.resolve("sales").toString();
      spark.sparkContext().setJobDescription("Store the sales");
      spark
          .sql(
              "select id % 100 as shop, id % 997 as amount, concat('item', id % 50) as item from range(0, 2000000, 1, 4)")
          .write()
          .parquet(sales);
      spark.read().parquet(sales).createOrReplaceTempView("sales");
      run(spark, "Revenue by shop", "select shop, sum(amount) from sales group by shop");
      run(
          spark,
          "Items by sound",
          "select soundex(item), count(*) from sales where amount < 99 group by 1");
      run(
          spark,
          "Histogram of <amount>",
          "select histogram_numeric(amount, 5) from sales where shop < 50");
      run(
          spark,
          "Small and large sales",
          "select a.n, b.n from (select count(*) n from sales where amount < 5) a, (select max(shop) n from sales where amount > 900) b");
      String url = spark.sparkContext().uiWebUrl().get() + "/bellows/";
      await().atMost(Duration.ofSeconds(30)).until(() -> fetch(url).contains("Small and large"));
      id = spark.sparkContext().applicationId();
      live = Chromium.open(url, "tab", 540, folder);
    }
  }

  @Test
  void theLiveTabTellsWhatRanWhereAndWhy() {
    assertThat(live.dom())
        .contains(
            "Stays on Spark: ObjectHashAggregate: the engine does not support the aggregate histogram_numeric")
        .contains("Calls Spark's code: the engine does not support the function soundex")
        .contains(
            "Optimizer: ", "Histogram of &lt;amount&gt;", "<title>Daily sales - Bellows</title>")
        .containsPattern(
            "Revenue by shop</div></td>(<td[^>]*><div>[^<]*</div></td>)<td[^>]*><div>[1-9]\\d*%</div></td><td[^>]*><div>1</div>");
    assertThat(live.pixelsOf(TILE)).isGreaterThan(5000);
  }

  @Test
  void theHistoryServerShowsTheSameRowsFromItsDiskStore() throws IOException, InterruptedException {
    assertThat(rows(history(entry -> true, "bellows/").dom())).isEqualTo(rows(live.dom()));
  }

  @Test
  void aHistoryServerWithoutBellowsOpensTheLog() throws IOException, InterruptedException {
    Path project = Path.of("..").toAbsolutePath().normalize();
    Chromium page =
        history(entry -> !Path.of(entry).startsWith(project) && !entry.contains("bellows"), "SQL/");
    assertThat(page.dom())
        .contains("Revenue by shop", "Completed Queries")
        .doesNotContain("/bellows/");
  }

  @Test
  void theProfileDrawsItsChartsWithNothingFromOutside() throws IOException, InterruptedException {
    Path html =
        Files.writeString(
            folder.resolve("profile.html"),
            bellows("profile", logs, "--format", "html").succeeded().out());
    Chromium page = Chromium.open(html.toUri().toString(), "profile", 1900, folder);
    assertThat(page.dom())
        .contains(
            "<title>Bellows profile</title>",
            "Histogram of &lt;amount&gt;",
            "aggregate histogram_numeric")
        .doesNotContain("<amount", "<script", "<link", "<img", " href=");
    assertThat(page.dom().split("<svg", -1)).hasSize(4);
    assertThat(page.pixelsOf(BLUE)).isGreaterThan(10_000);
  }

  private static Chromium history(Predicate<String> onClassPath, String tab)
      throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Map<String, String> settings =
        Map.of(
            "spark.history.fs.logDirectory", logs.toString(),
            "spark.history.store.path", Files.createTempDirectory(folder, "store").toString(),
            "spark.history.ui.port", String.valueOf(port));
    try (Jvm server =
        new Jvm(folder, onClassPath, settings, "org.apache.spark.deploy.history.HistoryServer")) {
      String root = "http://127.0.0.1:" + port;
      await()
          .atMost(Duration.ofMinutes(2))
          .failFast(() -> assertThat(server.isAlive()).as(server.output()).isTrue())
          .ignoreExceptions()
          .until(() -> fetch(root + "/api/v1/applications").contains(id));
      return Chromium.open(root + "/history/" + id + "/" + tab, "history", 480, folder);
    }
  }

  private static String rows(String dom) {
    assertThat(dom).contains("<tbody>");
    return dom.substring(dom.indexOf("<tbody>"), dom.indexOf("</tbody>"));
  }

  private static String fetch(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static void run(SparkSession spark, String description, String sql) {
    spark.sparkContext().setJobDescription(description);
    spark.sql(sql).collectAsList();
  }
}
