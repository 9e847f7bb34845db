package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.bellows.submit.SparkHome;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar that users get, handed to spark-submit with {@code --jars}. */
class SubmitIT {
  private static final Path JAR = Path.of("../plugin/target/bellows.jar");

  @TempDir Path folder;
  private SparkHome spark;

  @BeforeEach
  void install() throws IOException {
    spark = new SparkHome(folder.resolve("spark"), "target/classes", "target/test-classes");
  }

  @Test
  @Tag("long")
  void runsTpchOnTwoRealExecutors() throws IOException, InterruptedException {
    String output =
        spark.submit(
            "local-cluster[2,1,2048]",
            JAR,
            ClusterJob.class,
            Oracle.DATA,
            "--conf=spark.executor.memory=2g",
            "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf=spark.cores.max=2");

    assertThat(output).doesNotContain("Bellows replays", "Bellows is off");
  }

  @Test
  @Tag("long")
  void writesEachRowOnceThoughExecutorsDieAndLoseFiles() throws IOException, InterruptedException {
    String output =
        spark.submit(
            "local-cluster[2,1,1024]",
            JAR,
            FaultJob.class,
            folder,
            "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf=spark.cores.max=2",
            "--conf=spark.shuffle.io.maxRetries=0",
            "--conf=spark.speculation=true",
            "--conf=spark.serializer=org.apache.spark.serializer.KryoSerializer");
    assertThat(output)
        .contains("FetchFailed", "ExecutorLostFailure")
        .doesNotContain("Bellows replays", "Bellows is off");
  }

  @Test
  @Tag("long")
  void givesEachRowOnceThoughTheOnlyExecutorDies() throws IOException, InterruptedException {
    assertThat(
            spark.submit(
                "local-cluster[1,2,1024]",
                JAR,
                LostExecutorJob.class,
                folder,
                "--conf=spark.executor.cores=2",
                "--conf=spark.executor.instances=1",
                "--conf=spark.default.parallelism=4"))
        .contains("ExecutorLostFailure")
        .doesNotContain("Bellows replays", "Bellows is off");
  }

  @Test
  @Tag("long")
  void readsItsShuffleFromTheServiceAfterExecutorsAreReleased()
      throws IOException, InterruptedException {
    assertThat(
            spark.submit("local-cluster[2,1,1024]", JAR, ElasticJob.class, folder.resolve("table")))
        .contains("Native fragments: 2, replays: 0")
        .doesNotContain("FetchFailed", "Stays on Spark");
  }

  @Test
  @Tag("long")
  void namesAFullDiskAndLeavesNoFile() throws IOException, InterruptedException {
    Path local = Files.createDirectory(folder.resolve("local"));
    // Spark copies the jars there.
    spark.mount(local, Files.size(JAR) + (8 << 20));

    assertThat(
            spark.submit(
                "local[2]",
                JAR,
                FullDiskJob.class,
                folder.resolve("table"),
                "--conf=spark.local.dir=" + local))
        .contains("Bellows replays", "Native fragments: 1, replays: 0");
  }

  @Test
  @Tag("long")
  void runsAnUnchangedJobNatively() throws IOException, InterruptedException {
    assertThat(spark.submit("local[2]", JAR, SmallJob.class, folder.resolve("table")))
        .contains("sum(id) = [[4950]]", "max(id) = [[99]]", "Native fragments: 1, replays: 0")
        .doesNotContain("Stays on Spark");
  }

  @Test
  @Tag("long")
  void namesTheRightJarOnAnotherSpark() throws IOException, InterruptedException {
    Path other = Files.copy(JAR, folder.resolve("bellows.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(other)) {
      Files.writeString(zip.getPath("dev/bellows/spark-line.txt"), "4.3");
    }

    assertThat(spark.submit("local[2]", other, SmallJob.class, folder.resolve("table")))
        .contains("sum(id) = [[4950]]")
        .containsOnlyOnce(
            "this jar is for Spark 4.3, and this is Spark 4.1; use bellows-spark-4.1_2.13")
        .doesNotContain("BellowsF", "\tat ");
  }

  @Test
  @Tag("long")
  void warnsOnceAndRunsOnSparkIfTheLibraryDoesNotLoad() throws IOException, InterruptedException {
    Path broken = Files.copy(JAR, folder.resolve("bellows.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(broken);
        DirectoryStream<Path> libraries =
            Files.newDirectoryStream(zip.getPath("/"), "libduckdb*")) {
      for (Path library : Lists.newArrayList(libraries)) {
        Files.writeString(library, "This is no library.");
      }
    }

    assertThat(spark.submit("local[2]", broken, SmallJob.class, folder.resolve("table")))
        .contains("sum(id) = [[4950]]", "max(id) = [[99]]")
        .containsOnlyOnce("Bellows is off and queries run on plain Spark: the native library did")
        .doesNotContain("BellowsF", "\tat ");
  }
}
