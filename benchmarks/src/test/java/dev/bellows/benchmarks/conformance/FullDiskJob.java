package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** Spills into a local folder that is too small, and then goes on. It fails if a check does. */
public final class FullDiskJob {
  private FullDiskJob() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark =
        SparkSession.builder().config("spark.bellows.memory", "128m").getOrCreate()) {
      spark
          .sql("SELECT repeat(sha1(string(id)), 9) AS text FROM range(0, 600000, 1, 2)")
          .write()
          .parquet(args[0]);
      spark.read().parquet(args[0]).createOrReplaceTempView("texts");

      assertThatThrownBy(() -> spark.sql("SELECT count(DISTINCT text) FROM texts").collect())
          .hasStackTraceContaining("No space left on device");

      Dataset<Row> next = spark.sql("SELECT count(text) FROM texts");
      assertThat(next.collectAsList()).containsExactly(RowFactory.create(600_000L));
      next.explain();
    }
    try (Stream<Path> left = Files.walk(Path.of(System.getProperty("spark.local.dir")))) {
      assertThat(left.filter(Files::isRegularFile).map(Path::toString)).isEmpty();
    }
  }
}
