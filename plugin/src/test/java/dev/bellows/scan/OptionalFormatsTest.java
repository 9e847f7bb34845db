package dev.bellows.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every other test has both libraries on its class path, and most jobs have neither. */
class OptionalFormatsTest {
  @Test
  @Tag("long")
  void runsWithoutDeltaAndIceberg() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens") || option.startsWith("-XX:Tiered"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-cp",
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches("(delta|iceberg)-.*"))
                .collect(Collectors.joining(File.pathSeparator)),
            Job.class.getName()));
    Process job = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(job.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(job.waitFor()).as(output).isZero();
  }

  static final class Job {
    public static void main(String[] arguments) {
      try {
        assertThat(Job.class.getResource("/org/apache/spark/sql/delta/DeltaLog.class")).isNull();
        LocalSpark.table("t", "SELECT id FROM range(9)");
        QueryAssert.assertThatQuery("SELECT max(a.id) FROM t a JOIN t b USING (id)").isNative();
      } finally {
        LocalSpark.stop();
      }
    }
  }
}
