package dev.bellows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.submit.SparkHome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The jar for this version of Spark, handed to spark-submit with no memory settings. */
class SmokeIT {
  @Test
  @EnabledOnOs(OS.LINUX)
  void runsOnARealExecutorWithinItsContainer(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path build = Path.of(System.getProperty("build"));
    SparkHome spark =
        new SparkHome(folder.resolve("spark"), build.resolve("test-classes").toString());

    assertThat(
            spark.submit(
                "local-cluster[1,2,1024]",
                build.resolve("bellows.jar"),
                SmokeJob.class,
                folder.resolve("written"),
                // Shared among all five, the engine's memory would be too little to start.
                "--conf=spark.executor.extraJavaOptions=-XX:ActiveProcessorCount=5"))
        .doesNotContain("Bellows is off", "ExecutorLostFailure");
  }
}
