package dev.bellows.optimizer.store;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.BellowsPlugin;
import dev.bellows.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A result whose key has changed is never found again. Each Spark has keys of its own. */
@Tag("only-4.1")
class ResultKeyTest {
  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void givesTheKeyOfVersion1() throws IOException {
    Path warehouse = LocalSpark.newFolder();
    Path file = Files.createDirectories(warehouse.resolve("t")).resolve("rows.json");
    Files.setLastModifiedTime(
        Files.writeString(file, "{\"k\":1,\"v\":2}\n"), FileTime.fromMillis(5000));
    // The key holds the settings of SQL and the table's path, so these are not the other tests'.
    LocalSpark.restart(
        new SparkConf()
            .setMaster("local[1]")
            .set("spark.plugins", BellowsPlugin.class.getName())
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.sql.session.timeZone", "UTC")
            .set("spark.sql.warehouse.dir", LocalSpark.newFolder().toString())
            .set(
                "spark.hadoop.fs.viewfs.mounttable.lake.link./warehouse",
                warehouse.toUri().toString()));
    spark()
        .read()
        .schema("k LONG, v LONG")
        .json("viewfs://lake/warehouse/t")
        .createOrReplaceTempView("t");
    LogicalPlan plan =
        spark()
            .sql("SELECT k, sum(v) FROM t WHERE v > 1 GROUP BY k")
            .queryExecution()
            .optimizedPlan();

    assertThat(ResultKey.of(plan, spark().sessionState().conf(), "4.1.4", ZoneId.of("Etc/UTC")))
        .isEqualTo("cf3a603c64ffe45cebaac65f45a06c26125836a107a0d79ab5739156afac0dc5");
  }
}
