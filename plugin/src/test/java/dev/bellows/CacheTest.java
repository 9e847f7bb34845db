package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cache.CacheEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest {
  /** Between them, the columns take each of Spark's schemes at each width. */
  private static final String ROWS =
      """
      SELECT id, int(id) AS counting, int(2147483600 + id - IF(id > 47, 4294967296, 0)) AS wrapping, id * 127 AS near, id * -128 AS far,
        hash(id) AS noise, xxhash64(id) AS long_noise, hash(id % 50) AS few, nullif(xxhash64(id % 33000), xxhash64(1L)) AS many, id DIV 90 * 999 AS runs,
        date_add(DATE'2024-01-01', int(id DIV 700)) AS day, timestamp_micros(id * id) AS t, int(NULL) AS nothing,
        md5(string(id)) AS text, IF(id % 7 = 0, NULL, repeat('é', int(id % 9))) AS words, string(id DIV 500) AS text_runs, '' AS empty,
        IF(id % 3 = 0, 'a', 'B') COLLATE UTF8_LCASE AS collated, id / 3 AS d, array(id) AS list
      FROM range(0, 70001, 1, 1)""";

  @ParameterizedTest
  @ValueSource(strings = {"777", "10000", "70000"})
  void holdsTheBytesAndBoundsThatSparkWouldCache(String batchRows) {
    Map<String, String> size = Map.of("spark.sql.inMemoryColumnarStorage.batchSize", batchRows);

    List<String> sparks = with(size, () -> with(LocalSpark.PLAIN, CacheTest::cachedParts));
    List<String> ours = with(size, CacheTest::cachedParts);

    assertThat(ours).isNotEmpty().isEqualTo(sparks);
  }

  private static List<String> cachedParts() {
    Dataset<Row> rows =
        spark().sql(LocalSpark.isSpark3() ? ROWS.replace("COLLATE UTF8_LCASE", "") : ROWS).cache();
    try {
      var builder = ((InMemoryRelation) rows.queryExecution().withCachedData()).cacheBuilder();
      assertThat(builder.serializer()).isInstanceOf(CacheEncoder.class);
      return builder.cachedColumnBuffers().toJavaRDD().collect().stream()
          .map(DefaultCachedBatch.class::cast)
          .flatMap(
              batch ->
                  Stream.concat(
                      Stream.of(batch.numRows() + " rows, " + batch.stats()),
                      Arrays.stream(batch.buffers()).map(DigestUtils::sha256Hex)))
          .toList();
    } finally {
      rows.unpersist();
    }
  }
}
