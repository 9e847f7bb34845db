package dev.bellows.benchmarks.tpcds;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import io.trino.tpcds.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** TPC-DS: 99 queries, four of them in two parts, over 24 tables. */
public record Tpcds() implements SqlSuite {
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public String title() {
    return "TPC-DS";
  }

  @Override
  public List<Query> queries() {
    return IntStream.rangeClosed(1, 99)
        .boxed()
        .flatMap(n -> IN_TWO_PARTS.contains(n) ? Stream.of(n + "a", n + "b") : Stream.of(n + ""))
        .map(part -> new Query("q" + part))
        .toList();
  }

  @Override
  public List<String> tableNames() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(Table::getName)
        .toList();
  }

  @Override
  public boolean isPartitioned(String table, double scale) {
    return partitionKey(Table.getTable(table), scale).isPresent();
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    Dataset<Row> rows = TpcdsTables.generate(spark, Table.getTable(table), data.scale());
    DataFrameWriter<Row> writer =
        partitionKey(Table.getTable(table), data.scale())
            .map(key -> rows.repartition(rows.col(key)).write().partitionBy(key))
            .orElseGet(rows::write);
    writer.mode(SaveMode.Overwrite).parquet(data.folder(table).toString());
  }

  /**
   * Sales and returns have about 2,000 dates, so each is partitioned only from a scale at which a
   * date has over 10,000 rows. The inventory has 261, and keeps partition pruning in every scale.
   */
  private static Optional<String> partitionKey(Table table, double scale) {
    return switch (table) {
      case INVENTORY -> Optional.of("inv_date_sk");
      case STORE_SALES -> keyIf(scale >= 10, "ss_sold_date_sk");
      case CATALOG_SALES -> keyIf(scale >= 15, "cs_sold_date_sk");
      case WEB_SALES -> keyIf(scale >= 30, "ws_sold_date_sk");
      case STORE_RETURNS -> keyIf(scale >= 100, "sr_returned_date_sk");
      case CATALOG_RETURNS -> keyIf(scale >= 150, "cr_returned_date_sk");
      case WEB_RETURNS -> keyIf(scale >= 350, "wr_returned_date_sk");
      default -> Optional.empty();
    };
  }

  private static Optional<String> keyIf(boolean isLargeEnough, String key) {
    return isLargeEnough ? Optional.of(key) : Optional.empty();
  }
}
