package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A task brings each folder's rows together with no sort. */
class PartitionedWriteTest {
  @BeforeAll
  static void write() {
    LocalSpark.table(
        "visits",
        "SELECT id, hash(id) AS h, repeat(string(id), 9) AS text, array(id, null) AS list FROM range(0, 70000, 1, 1)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7 + h - h",
        "pmod(h, 5)",
        "if(id < 50000, 0, pmod(h, 2))",
        "if(id BETWEEN 40000 AND 40009, 1, 0)",
        "pmod(h, 700)",
        "array(null, '', 'a', 'A')[pmod(h, 4)]"
      })
  void givesSparksFilesWithTheirRowsInOrder(String key) throws Exception {
    Written written =
        Written.write(
            Map.of("spark.sql.ansi.enabled", "false"),
            () -> spark().table("visits").selectExpr("*", key + " AS k").write().partitionBy("k"));

    written.assertTookNativeBatches();
    written.assertSameFiles();
    assertThat(written.plan().toString().split("== Initial Plan", -1)[0]).doesNotContain("Sort");
    assertThat(places(written.actual())).isEqualTo(places(written.expected()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT OVERWRITE t PARTITION (A = 1, B) SELECT id, text, pmod(h, 3) FROM visits WHERE id < 9000",
        "INSERT OVERWRITE t PARTITION (a = 1, b) SELECT id, text, pmod(h, 3) b FROM visits WHERE id < 9000 SORT BY b, h",
        "INSERT INTO t SELECT * FROM (SELECT id, text, id % 2 a, pmod(h, 3) FROM visits WHERE id < 9000) SORT BY a DESC",
        "INSERT OVERWRITE t SELECT id, string(unhex(hex(h))), 1, pmod(h, 3) FROM visits WHERE id < 9000"
      })
  void fillsATablesPartitionsAsSparkDoes(String insert) throws Exception {
    Written written =
        Written.into(
            Map.of(
                "spark.sql.sources.partitionOverwriteMode", "dynamic",
                "spark.sql.files.maxRecordsPerFile", "1200"),
            folder -> {
              spark()
                  .sql(
                      "CREATE TABLE t (id LONG, text STRING, a INT, b STRING) USING parquet PARTITIONED BY (a, b) LOCATION '%s'"
                          .formatted(folder));
              try {
                spark().sql(insert);
              } finally {
                spark().sql("DROP TABLE t");
              }
            });

    assertThat(written.plan().toString()).contains("BellowsWriteFiles");
    written.assertSameFiles();
    assertThat(places(written.actual())).isEqualTo(places(written.expected()));
  }

  private static List<Row> places(Path folder) {
    return LocalSpark.with(
        LocalSpark.PLAIN,
        () ->
            spark()
                .read()
                .parquet(folder.toString())
                .selectExpr("bit_xor(xxhash64(id, _metadata.row_index))")
                .collectAsList());
  }
}
