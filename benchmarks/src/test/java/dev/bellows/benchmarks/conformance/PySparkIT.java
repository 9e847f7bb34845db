package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs the spark-submit of PySpark 4.1 on the path, with pandas and PyArrow. */
class PySparkIT {
  @TempDir Path folder;

  @Test
  void pythonFunctionsWorkBetweenNativeFragments() throws IOException, InterruptedException {
    Path log = folder.resolve("output.log");
    Process process =
        new ProcessBuilder(
                "spark-submit",
                "--master=local[2]",
                "--jars=" + Path.of("../plugin/target/bellows.jar").toAbsolutePath(),
                "--conf=spark.plugins=dev.bellows.BellowsPlugin",
                "--conf=spark.driver.host=127.0.0.1",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.log.level=WARN",
                "--conf=spark.sql.shuffle.partitions=3",
                Path.of("src/test/python/functions.py").toAbsolutePath().toString(),
                folder.resolve("table").toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = process.waitFor(5, TimeUnit.MINUTES);
      String output = Files.readString(log);
      assertThat(ended && process.exitValue() == 0).as(output).isTrue();
      assertThat(output.lines().filter(line -> line.startsWith("same answer")))
          .as(output)
          .hasSize(10);
      assertThat(output).doesNotContain("Bellows replays", "Bellows is off");
    } finally {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }
}
