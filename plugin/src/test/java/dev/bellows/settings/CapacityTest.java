package dev.bellows.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
  private static SparkConf cluster(String heap) {
    return new SparkConf(false)
        .setMaster("yarn")
        .set("spark.executor.memory", heap)
        .set("spark.executor.cores", "4");
  }

  @Test
  void usesOffHeapMemoryWhenSet() {
    SparkConf conf =
        cluster("8g")
            .set("spark.memory.offHeap.enabled", "true")
            .set("spark.memory.offHeap.size", "3g");
    Capacity.reserve(conf);
    assertThat(Capacity.of(conf)).isEqualTo(new Capacity(4, 3L << 30));
    assertThat(conf.get("spark.executor.memory")).isEqualTo("8g");
  }

  @ParameterizedTest
  @CsvSource({"yarn", "k8s://https://127.0.0.1:6443"})
  void anExecutorHasOneCoreUnlessMoreAreAskedFor(String master) {
    assertThat(Capacity.of(new SparkConf(false).setMaster(master)).cores()).isOne();
  }

  @Test
  void leavesTheHeapAndTheContainerAsTheyAre() {
    SparkConf conf = cluster("8g").set("spark.executor.memoryOverhead", "3g");
    Capacity.reserve(conf);
    Capacity.reserve(conf);
    assertThat(Capacity.of(conf).memoryBytes()).isEqualTo(2L << 30);
    assertThat(conf.get("spark.executor.memory")).isEqualTo("8g");
    assertThat(conf.get("spark.executor.memoryOverhead")).isEqualTo("3g");
    assertThat(Capacity.overheadOfSharedHeap(conf)).hasValue(819L << 20);
  }

  @ParameterizedTest
  @CsvSource({"spark.bellows.memory,2g", "spark.executor.extraJavaOptions,-XX:+UseParallelGC"})
  void movesMemoryFromAHeapThatIsNotSharedWithoutGrowingTheContainer(String key, String value) {
    SparkConf conf = cluster("8g").set(key, value);
    Capacity.reserve(conf);
    assertThat(Capacity.of(conf).memoryBytes()).isEqualTo(2L << 30);
    assertThat(conf.getSizeAsMb("spark.executor.memory")).isEqualTo(6144);
    assertThat(conf.getSizeAsMb("spark.executor.memoryOverhead")).isEqualTo(2048 + 819);
    assertThat(Capacity.overheadOfSharedHeap(conf)).isEmpty();
  }

  @Test
  void lowersAFirstHeapSizeThatNoLongerFits() {
    SparkConf conf =
        cluster("8g")
            .set("spark.executor.extraJavaOptions", "-Dnote=-Xms8g '-Xms8G' -Xss4m")
            .set(
                "spark.executor.defaultJavaOptions",
                "-XX:InitialHeapSize=8589934592 -XX:MinHeapSize=1g");
    Capacity.reserve(conf);
    assertThat(conf.get("spark.executor.extraJavaOptions"))
        .isEqualTo("-Dnote=-Xms8g '-Xms6144m' -Xss4m");
    assertThat(conf.get("spark.executor.defaultJavaOptions"))
        .isEqualTo("-XX:InitialHeapSize=6144m -XX:MinHeapSize=1g");
  }

  @Test
  void takesNothingMoreFromAConfigurationThatItHasSeen() {
    SparkConf conf = cluster("8g").set("spark.bellows.memory", "2g");
    Capacity.reserve(conf);
    Capacity.reserve(conf);
    assertThat(conf.getSizeAsMb("spark.executor.memory")).isEqualTo(6144);
  }

  @Test
  void leavesASmallExecutorAlone() {
    SparkConf conf = cluster("600m");
    Capacity.reserve(conf);
    assertThat(Capacity.of(conf).shortage()).isPresent();
    assertThat(conf.get("spark.executor.memory")).isEqualTo("600m");
  }
}
