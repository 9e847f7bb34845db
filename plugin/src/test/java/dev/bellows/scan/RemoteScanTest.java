package dev.bellows.scan;

import static dev.bellows.LocalSpark.conf;
import static dev.bellows.LocalSpark.inApplication;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.ParquetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Hadoop's {@code viewfs} mounts local folders, and so is a remote file system with no server. */
class RemoteScanTest {
  private static final String ROWS =
      """
      SELECT id, int(id % 3) AS p, md5(string(id)) AS text, date_add('2024-01-01', int(id % 99)) AS day,
        IF(id % 5 = 0, NULL, named_struct('a', nullif(id % 4, 1), 'b', sha1(string(id)))) AS struct,
        array(named_struct('x', id, 'y', 'y' || id)) AS list, map(id % 2, 'v') AS map
      FROM range(0, 30000, 1, 2)""";

  @Test
  void readsAnyColumnsOfAnyRowGroups() {
    remoteTable();
    for (String query :
        List.of(
            "SELECT * FROM remote WHERE id % 997 = 0",
            "SELECT p, count(*) FROM remote GROUP BY p",
            "SELECT struct IS NULL, struct.a, count(*), max(list[0].x) FROM remote GROUP BY ALL",
            "SELECT max(text), min(day) FROM remote WHERE id < 50 OR id > 29000",
            "SELECT count(*) FROM remote WHERE id < 0",
            "SELECT count(*) FROM remote WHERE id <> 7 AND text NOT LIKE 'a%' AND struct.a NOT IN (0, 2)",
            "SELECT count(*) FROM remote WHERE NOT struct.a <=> 3 AND (day <> '2024-01-05' OR id < 9)",
            "SELECT count(*), max(a.day) FROM remote a JOIN remote b ON a.text = b.text AND b.p = 1")) {
      assertThatQuery(query).with("spark.sql.files.maxPartitionBytes", 200_000).isNative();
    }
  }

  @Test
  void leavesDamagedAndMissingFilesToSpark() throws IOException {
    Path folder = remoteTable();
    Path damaged = Files.writeString(folder.resolve("p=1/part-9.parquet"), "not Parquet at all");
    view(folder);
    assertThatQuery("SELECT sum(id) FROM remote").failsToReadAFile();
    Files.delete(damaged);
    assertThatQuery("SELECT sum(id) FROM remote")
        .with("spark.sql.files.ignoreMissingFiles", true)
        .isReplayed();
  }

  @Test
  void verifiesWhatItFetches() throws IOException {
    Path file = ParquetFiles.onlyFile(remoteTable());
    var chunk = ParquetFiles.rowGroups(file).get(0).getColumns().get(1);
    ParquetFiles.flipBit(file, chunk.getStartingPos() + chunk.getTotalSize() - 1);
    assertThatQuery("SELECT max(text) FROM remote").onlyIn(FUSED).failsToReadAFile();
    Files.delete(ParquetFiles.crcOf(file));
    assertThatQuery("SELECT max(text) FROM remote")
        .with("parquet.page.verify-checksum.enabled", true)
        .onlyIn(FUSED)
        .failsToReadAFile();
  }

  @Test
  void staysWithinItsCopySpace() {
    inApplication(
        conf().set("spark.bellows.copySpace", "1m"),
        () -> {
          remoteTable();
          String widest = "SELECT p, max(text), max(struct.b) FROM remote GROUP BY p";
          assertThatQuery(widest)
              .with("spark.sql.files.maxPartitionBytes", 100_000)
              .onlyIn(FUSED)
              .succeeds(
                  outcome -> {
                    assertThat(outcome.report().isFullyNative()).isTrue();
                    assertThat(outcome.explained()).doesNotContain("BellowsFused");
                  });
          assertThatQuery(widest).onlyIn(STAGED).isReplayed();
        });
  }

  @Test
  void makesNoPlainCopyUnderEncryption() {
    inApplication(
        conf().set("spark.io.encryption.enabled", "true"),
        () -> {
          remoteTable();
          assertThatQuery("SELECT p, sum(id) FROM remote GROUP BY p")
              .staysOnSpark("remote files under spark.io.encryption.enabled");
        });
  }

  private static Path remoteTable() {
    Path folder = newFolder().resolve("table");
    spark()
        .sql(ROWS)
        .write()
        .option("parquet.block.size", 60_000)
        .partitionBy("p")
        .parquet(folder.toString());
    view(folder);
    return folder;
  }

  private static void view(Path folder) {
    // As options, which reach the tasks only if Bellows passes the job's own settings on.
    spark()
        .read()
        .schema(spark().sql(ROWS).schema())
        .options(
            Map.of(
                "fs.viewfs.mounttable.far.link./table",
                folder.toUri().toString(),
                "fs.viewfs.impl.disable.cache",
                "true"))
        .parquet("viewfs://far/table")
        .createOrReplaceTempView("remote");
  }
}
