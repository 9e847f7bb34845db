package dev.bellows.benchmarks.etl;

import dev.bellows.benchmarks.suite.SuiteData;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** One run of the job, from the raw files into an empty folder. It knows nothing of Bellows. */
public final class EtlJob {
  static final String USER_SCHEMA =
      "user_id bigint, name string, email string, country string, signed_up string, plan string";
  static final String PRODUCT_SCHEMA = "sku string, title string, category string, cost string";
  static final String EVENT_SCHEMA =
      """
      event_id string, type string, occurred_at string, received_ms bigint,
      user struct<id bigint, locale string>, device struct<os string, user_agent string>,
      page struct<url string>, items array<struct<sku string, quantity int, price decimal(10, 2)>>,
      corrupt_line string
      """;

  private static final Pattern BROWSER = Pattern.compile("(Chrome|Firefox|Safari)/(\\d+)");

  private final SparkSession spark;
  private final Path lake;

  public EtlJob(SparkSession spark, SuiteData raw, Path lake) {
    this.spark = spark;
    this.lake = lake;
    spark.udf().register("browser", (UDF1<String, String>) EtlJob::browser, DataTypes.StringType);
    read()
        .option("header", true)
        .schema(USER_SCHEMA)
        .csv(raw.folder("users").toString())
        .createOrReplaceTempView("raw_users");
    read()
        .option("header", true)
        .schema(PRODUCT_SCHEMA)
        .csv(raw.folder("products").toString())
        .createOrReplaceTempView("raw_products");
    read()
        .option("columnNameOfCorruptRecord", "corrupt_line")
        .schema(EVENT_SCHEMA)
        .json(raw.folder("events").toString())
        .createOrReplaceTempView("raw_events");
  }

  /** Runs a step to its end, and gives its table as later steps will read it. */
  public Dataset<Row> run(EtlStep step) {
    Dataset<Row> rows = spark.sql(step.sql);
    Dataset<Row> table =
        switch (step.sink) {
          case PARQUET -> store(step, rows, rows.write());
          case PARQUET_BY_DAY -> store(step, rows, rows.write().partitionBy("day"));
          case CACHE -> cache(rows);
        };
    table.createOrReplaceTempView(step.table());
    return table;
  }

  private Dataset<Row> store(EtlStep step, Dataset<Row> rows, DataFrameWriter<Row> writer) {
    String folder = lake.resolve(step.table()).toString();
    writer.parquet(folder);
    return read().schema(rows.schema()).parquet(folder);
  }

  private static Dataset<Row> cache(Dataset<Row> rows) {
    // Counting fills the cache now, and not in whichever step reads it first.
    rows.cache().count();
    return rows;
  }

  private DataFrameReader read() {
    return spark.read().option(DataSource.GLOB_PATHS_KEY(), false);
  }

  private static String browser(@Nullable String userAgent) {
    Matcher match = BROWSER.matcher(userAgent == null ? "" : userAgent);
    return match.find() ? match.group(1) + " " + match.group(2) : "other";
  }
}
