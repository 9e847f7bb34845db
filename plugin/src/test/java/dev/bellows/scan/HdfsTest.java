package dev.bellows.scan;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Against a real name node and two data nodes on loopback. */
@Tag("long")
class HdfsTest {
  private static final String ROWS =
      "SELECT id, int(id % 3) AS shop, sha1(string(id)) AS note FROM range(0, 300000, 1, 2)";

  @Test
  void readsWhatItWroteAcrossBlocksThoughADataNodeDies() throws IOException {
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(new Configuration(), newFolder().toFile())
            .numDataNodes(2)
            .build()) {
      String folder = "hdfs://127.0.0.1:" + hdfs.getNameNodePort() + "/sales";
      LocalSpark.inApplication(
          LocalSpark.conf()
              .set("spark.hadoop.dfs.blocksize", "1m")
              .set("spark.hadoop.dfs.replication", "2"),
          () -> {
            spark().sql(ROWS).write().partitionBy("shop").parquet(folder);
            spark().read().parquet(folder).createOrReplaceTempView("sales");
            String query = "SELECT shop, max(note), sum(id) FROM sales GROUP BY shop";

            assertThat(
                    spark()
                        .sql("(" + ROWS + ") EXCEPT ALL SELECT id, shop, note FROM sales")
                        .count())
                .isZero();
            assertThatQuery(query).isNative();
            hdfs.stopDataNode(0);
            assertThatQuery(query).isNative();
          });
    }
  }
}
