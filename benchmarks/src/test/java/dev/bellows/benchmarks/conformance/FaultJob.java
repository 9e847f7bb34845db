package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.interop.Scala;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Writes a table while executors die and lose their shuffle files. It fails if a check does. */
public final class FaultJob {
  private static final String QUERY =
      """
      SELECT strike(a.k, '%s') AS k, a.k %% 3 AS p, total, n FROM
        (SELECT id %% 5000 AS k, sum(id) AS total FROM numbers GROUP BY 1) a JOIN
        (SELECT hash(id) & 8191 AS k, count(*) AS n FROM numbers GROUP BY 1) b ON a.k = b.k""";

  private FaultJob() {}

  public static void main(String[] args) throws IOException {
    String folder = args[0];
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.conf().set("spark.sql.shuffle.partitions", 4);
      spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
      spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
      spark.conf().set("spark.bellows.fuse", "never");
      spark.conf().set("spark.bellows.enabled", false);
      spark.range(0, 200_000, 1, 4).write().parquet(folder + "/numbers");
      spark.read().parquet(folder + "/numbers").createOrReplaceTempView("numbers");
      UDF2<Long, String, Long> strike = (key, fault) -> strike(key, fault, folder);
      spark.udf().register("strike", strike, DataTypes.LongType);
      List<Row> expected = spark.sql(QUERY.formatted("none")).collectAsList();

      spark.conf().set("spark.bellows.enabled", true);
      for (String fault : List.of("files", "executor")) {
        String table = folder + "/after-" + fault;
        spark.sql(
            "CREATE TABLE after_%s USING parquet PARTITIONED BY (p) LOCATION '%s' AS %s"
                .formatted(fault, table, QUERY.formatted(fault)));
        assertThat(Path.of(folder, fault)).as("the mark of the fault").exists();
        assertThat(spark.table("after_" + fault).select("k", "p", "total", "n").collectAsList())
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  /** Strikes once, in the middle of the last stage. */
  private static long strike(long key, String fault, String folder) throws IOException {
    if (key % 100 == 77 && !fault.equals("none") && new File(folder, fault).createNewFile()) {
      if (!Thread.currentThread().getName().equals("bellows-engine")) {
        Files.delete(Path.of(folder, fault));
        throw new IllegalStateException("the stage is not native");
      }
      if (fault.equals("executor")) {
        Runtime.getRuntime().halt(1);
      }
      Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
          .filter(file -> file.getName().startsWith("shuffle_"))
          .forEach(File::delete);
    }
    return key;
  }
}
