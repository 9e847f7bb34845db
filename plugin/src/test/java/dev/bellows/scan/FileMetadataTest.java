package dev.bellows.scan;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.Bellows;
import dev.bellows.LocalSpark;
import dev.bellows.replay.ForcedReplay;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FileMetadataTest {
  private static String table;

  /** The files have several row groups and unequal sizes, and their paths need escapes. */
  @BeforeAll
  static void write() {
    Path folder = newFolder().resolve("a b%");
    spark()
        .sql(
            """
            SELECT id, md5(string(id)) AS text, CASE WHEN id < 50 THEN 'x:é' ELSE 'y' END AS part
            FROM range(0, 6000, 1, 1)""")
        .write()
        .option("parquet.block.size", 20_000)
        .partitionBy("part")
        .parquet(folder.toString());
    table = "parquet.`" + folder + "`";
  }

  @Test
  void givesEveryFieldAsSparkSplitsTheFiles() {
    assertThatQuery("SELECT id, _metadata FROM " + table + " WHERE id % 40 = 0 ORDER BY id")
        .with("spark.sql.files.maxPartitionBytes", 60_000)
        .isNative();
  }

  @Test
  void filtersAndGroupsByThem() {
    assertThatQuery(
            """
            SELECT _metadata.file_name, part, max(_metadata.row_index), min(id) FROM %s
            WHERE _metadata.row_index > 40 AND _metadata.file_size > 0 GROUP BY 1, 2"""
                .formatted(table))
        .isNative();
    assertThatQuery(
            "SELECT _metadata.row_index, text FROM %s WHERE _metadata.file_path LIKE '%%=y/%%' ORDER BY id DESC LIMIT 3"
                .formatted(table))
        .inOrder()
        .isNative();
  }

  @Test
  void namesTheInputFile() {
    assertThatQuery(
            "SELECT input_file_name(), count(*) FROM " + table + " WHERE id % 2 = 0 GROUP BY 1")
        .isNative();
    assertThatQuery(
            "SELECT id, upper(input_file_name()), _metadata.file_path FROM %s WHERE input_file_name() NOT LIKE '%%=y/%%'"
                .formatted(table))
        .isNative();
  }

  @Test
  void namesItInAReplayAndBesideSparksOperators() {
    ForcedReplay.during(
        task -> true,
        () -> {
          assertThatQuery("SELECT max(f) FROM (SELECT input_file_name() AS f FROM " + table + ")")
              .isReplayed();
          return true;
        });
    assertThatQuery(
            "SELECT id, input_file_name(), input_file_block_length() FROM "
                + table
                + " WHERE id < 60")
        .onlyIn(STAGED)
        .staysOnSpark("the name of the input file");
    assertThatQuery(
            "SELECT id, input_file_name(), monotonically_increasing_id() > -1 FROM " + table)
        .onlyIn(STAGED)
        .succeeds(outcome -> {});
  }

  @Test
  void doesNotTakeAFieldForTheIndexedColumnOfItsName() throws IOException {
    Path folder =
        LocalSpark.table("uploads", "SELECT id, 'f' || id AS file_name FROM range(0, 9, 1, 1)");
    Bellows.buildIndex(spark(), folder.toString(), "file_name");
    String name = new File(spark().table("uploads").inputFiles()[0]).getName();
    String query = "SELECT sum(id) FROM parquet.`%s` WHERE _metadata.file_name = '%s'";
    assertThatQuery(query.formatted(folder, name))
        .succeeds(outcome -> assertThat(outcome.rows()).containsExactly("(Long 36)"));
  }

  @Test
  void doesNotTakeAFieldForThePartitionColumnOfItsName() {
    Path folder = newFolder().resolve("sized");
    spark()
        .sql("SELECT id, id % 2 AS file_size FROM range(0, 2, 1, 1)")
        .write()
        .partitionBy("file_size")
        .parquet(folder.toString());
    FileSourceScanExec scan =
        (FileSourceScanExec)
            spark()
                .sql("SELECT _metadata.file_size FROM parquet.`%s`".formatted(folder))
                .queryExecution()
                .sparkPlan()
                .collectLeaves()
                .head();
    assertThat(TableScan.of(scan).gainsFromBoundsOf(scan.fileConstantMetadataColumns().head()))
        .isFalse();
  }
}
