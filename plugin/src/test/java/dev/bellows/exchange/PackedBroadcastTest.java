package dev.bellows.exchange;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.STAGED_WITHOUT_AQE;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.QueryAssert;
import dev.bellows.interop.Scala;
import dev.bellows.offload.PlanReport;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PackedBroadcastTest {
  @BeforeAll
  static void tables() {
    table(
        "wide_side",
        "SELECT id % 30000 AS k, string(id) AS s, struct(id, array(id)) AS extra FROM range(0, 40000, 1, 2)");
    Path folder = newFolder().resolve("facts");
    spark()
        .sql("SELECT id, id % 3 AS k FROM range(0, 90, 1, 1)")
        .write()
        .partitionBy("k")
        .parquet(folder.toString());
    spark()
        .read()
        .schema("id BIGINT, k BIGINT")
        .parquet(folder.toString())
        .createOrReplaceTempView("by_key");
  }

  @Test
  void feedsTheEngineAndPrunesPartitions() {
    assertThatQuery(
            "SELECT /*+ BROADCAST(w) */ id, extra FROM by_key f JOIN wide_side w ON f.k = w.k WHERE w.s <> '1'")
        .onlyIn(STAGED, STAGED_WITHOUT_AQE)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).as(outcome.explained()).isTrue();
              assertThat(outcome.explained()).contains("dynamicpruningexpression(k");
              assertThat(broadcastOf(outcome).blocks()).isNotEmpty();
            });
  }

  @Test
  void prunesByNarrowAndCompoundKeys() {
    Path folder = newFolder().resolve("signed");
    spark()
        .sql("SELECT int(id) AS n, int(id % 3 - 1) AS k FROM range(0, 90, 1, 1)")
        .write()
        .partitionBy("k")
        .parquet(folder.toString());
    view("signed", folder);
    table("pairs", "SELECT int(id) AS n, int(id % 2 - 1) AS k FROM range(0, 40000, 1, 1)");
    for (String keys : List.of("f.k = p.k AND f.n = p.n", "f.k = p.k AND f.n > p.n")) {
      assertThatQuery(
              "SELECT /*+ BROADCAST(p) */ f.*, p.n FROM signed f JOIN pairs p ON "
                  + keys
                  + " WHERE p.n <> 7")
          .onlyIn(STAGED)
          .succeeds(
              outcome -> assertThat(outcome.explained()).contains("dynamicpruningexpression(k"));
    }
  }

  @Test
  void feedsSparksJoinAndAReplay() {
    assertThatQuery(
            "SELECT /*+ BROADCAST(w) */ id, extra FROM range(39990, 40010) LEFT JOIN wide_side w ON string(id) = s")
        .onlyIn(STAGED)
        .succeeds(outcome -> assertThat(broadcastOf(outcome).blocks()).isNotEmpty());
    assertThatQuery(
            "SELECT /*+ BROADCAST(w) */ extra, CAST(id * 1e9D + w.k AS INT) FROM by_key JOIN wide_side w ON id = w.k")
        .ansi(false)
        .onlyIn(STAGED)
        .isReplayed();
  }

  @Test
  void survivesEitherSerializer() {
    assertThatQuery("SELECT /*+ BROADCAST(w) */ s FROM by_key JOIN wide_side w ON id = w.k")
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              for (Serializer kind :
                  List.of(
                      new JavaSerializer(new SparkConf()), new KryoSerializer(new SparkConf()))) {
                SerializerInstance serializer = kind.newInstance();
                var tag = Scala.tag(PackedRelation.class);
                PackedRelation copy =
                    serializer.deserialize(serializer.serialize(broadcastOf(outcome), tag), tag);
                assertThat(copy.asReadOnlyCopy().get(7L).size()).isEqualTo(2);
              }
            });
  }

  private static PackedRelation broadcastOf(QueryAssert.Outcome outcome) {
    SparkPlan exchange =
        PlanReport.allNodes(outcome.plan()).stream()
            .filter(BroadcastExchangeExec.class::isInstance)
            .findFirst()
            .orElseThrow();
    return exchange.<PackedRelation>executeBroadcast().value();
  }
}
