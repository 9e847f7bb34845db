package dev.bellows.optimizer.estimate;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.interop.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimatorTest {
  private static final String ROWS =
      "select id, int(id % 100) a, int(id % 100) b, concat('v', id % 20) s from range(0, 60000, 1, 12)";

  @BeforeAll
  static void createTables() {
    LocalSpark.table("estimated", ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "select * from estimated; 60000",
        "select * from estimated where id between 6000 and 11999; 6000",
        "select * from estimated where s in ('v1', 'v2'); 6000",
        "select a from estimated group by a; 100",
        "select id % 7, id div 6000 from estimated group by all; 70",
        "select * from estimated x join estimated y on x.id = y.id where y.a = 1; 600"
      })
  void footersTellTheRows(String sql, double rows) {
    assertThat(rows(sql)).isCloseTo(rows, withinPercentage(15));
  }

  @Test
  void aHavingKeepsItsEstimateOnceItsAggregateIsAStage() {
    var query =
        spark()
            .sql("select id, sum(a) from estimated group by id having sum(a) > 90")
            .queryExecution();
    LogicalPlan planned = query.optimizedPlan();
    LogicalPlan started =
        Trees.rewritePlan(
            planned,
            node ->
                node instanceof Aggregate ? new LogicalQueryStage(node, query.sparkPlan()) : node);
    assertThat(new Estimator().rows(started))
        .isEqualTo(new Estimator().rows(planned))
        .isLessThan(10_000);
  }

  @Test
  void onlyAFewFootersAreRead() throws IOException {
    Path folder = LocalSpark.table("sampled", "select id from range(0, 40000, 1, 40)");
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> files =
          listing.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
      CountingFiles.OPENED.set(0);
      spark()
          .read()
          .schema("id long")
          .option("fs.file.impl", CountingFiles.class.getName())
          .option("fs.file.impl.disable.cache", true)
          .parquet(folder.toString())
          .createOrReplaceTempView("sampled");
      assertThat(rows("select * from sampled"))
          .isCloseTo(1000.0 * files.size(), withinPercentage(5));
      assertThat(CountingFiles.OPENED.get()).isBetween(1, 5);
    }
  }

  /** The local file system, counting the files that are opened. */
  public static final class CountingFiles extends RawLocalFileSystem {
    static final AtomicInteger OPENED = new AtomicInteger();

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize)
        throws IOException {
      OPENED.incrementAndGet();
      return super.open(file, bufferSize);
    }
  }

  @Test
  void theSettingsScaleIndependence() {
    String filter = "select * from estimated where a = 1 and b = 1";
    assertThat(rows(filter, "filterIndependence", 1)).isCloseTo(6, withinPercentage(15));
    assertThat(rows(filter, "filterIndependence", 0)).isCloseTo(600, withinPercentage(15));
    String join = "select * from estimated x join estimated y on x.a = y.a and x.b = y.b";
    assertThat(rows(join, "joinIndependence", 0) / rows(join, "joinIndependence", 1))
        .isCloseTo(100, withinPercentage(15));
    assertThatThrownBy(() -> rows(join, "joinIndependence", 2)).hasMessageContaining("from 0 to 1");
  }

  @Test
  void theCatalogsStatisticsAreUsed() {
    spark().sql("create table analyzed using json as " + ROWS);
    spark().sql("analyze table analyzed compute statistics for columns a");
    assertThat(rows("select * from analyzed where a = 1")).isCloseTo(600, withinPercentage(15));
  }

  @Test
  @Tag("iceberg")
  void icebergTellsItsRows() {
    spark().conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
    spark().conf().set("spark.sql.catalog.lake.type", "hadoop");
    spark().conf().set("spark.sql.catalog.lake.warehouse", LocalSpark.newFolder().toString());
    spark().sql("create table lake.db.large using iceberg as " + ROWS);
    assertThat(rows("select * from lake.db.large")).isEqualTo(60000);
    assertThatQuery(
            """
        select count(*) from lake.db.large x join lake.db.large y on x.id = y.id
        join (select id from estimated where id < 50) z on y.id = z.id""")
        .with("spark.bellows.optimizer.minRows", 100)
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .onlyIn(QueryAssert.STAGED)
        .succeeds(outcome -> assertThat(outcome.explained()).contains("Optimizer: Dynamic filter"));
  }

  private static double rows(String sql, String setting, double value) {
    return LocalSpark.with(
        Map.of("spark.bellows.optimizer." + setting, String.valueOf(value)), () -> rows(sql));
  }

  private static double rows(String sql) {
    LogicalPlan plan = spark().sql(sql).queryExecution().optimizedPlan();
    return Estimator.of(plan).rows(plan);
  }
}
