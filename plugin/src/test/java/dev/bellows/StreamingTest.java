package dev.bellows;

import static dev.bellows.LocalSpark.PLAIN;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each stream takes its two files in two batches, and must end with the answer of a batch query.
 */
class StreamingTest {
  private Path sales;

  @BeforeEach
  void writeTables() {
    table("shops", "SELECT id AS shop, 'shop ' || id AS name FROM range(5)");
    sales = table("sales", "SELECT id, id % 7 AS shop FROM range(0, 100, 1, 2)");
    spark()
        .readStream()
        .schema(spark().table("sales").schema())
        .option("maxFilesPerTrigger", 1)
        .parquet(sales.toString())
        .createOrReplaceTempView("arriving");
  }

  @Test
  void keepsAnAggregateAcrossBatchesAndRestarts() throws Exception {
    String query = "SELECT name, count(*), sum(id) FROM %s JOIN shops USING (shop) GROUP BY name";
    Path checkpoint = newFolder();
    assertLikeBatch(query, "complete", checkpoint);

    spark()
        .sql("SELECT id, id % 3 AS shop FROM range(0, 50, 1, 1)")
        .write()
        .mode("append")
        .parquet(sales.toString());

    assertLikeBatch(query, "complete", checkpoint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id, b.id FROM %1$s a JOIN %1$s b ON a.id = 99 - b.id",
        "SELECT 1 FROM %s LIMIT 60"
      })
  @Tag("long")
  void keepsOtherStateAcrossBatches(String query) throws Exception {
    assertLikeBatch(query, "append", newFolder());
  }

  private void assertLikeBatch(String query, String mode, Path checkpoint) throws Exception {
    spark()
        .sql(query.formatted("arriving"))
        .writeStream()
        .outputMode(mode)
        .format("memory")
        .queryName("streamed")
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(spark().table("streamed").collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            with(
                PLAIN,
                () -> spark().sql(query.formatted("parquet.`" + sales + "`")).collectAsList()));
  }
}
