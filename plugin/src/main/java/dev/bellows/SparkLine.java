package dev.bellows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.package$;

/** Whether this jar was built for the Spark that loaded it. It calls only what every Spark has. */
final class SparkLine {
  private static final List<String> ALL = List.of("3.5", "4.0", "4.1", "4.2", "4.3");

  private SparkLine() {}

  static Optional<String> mismatch() {
    String running = package$.MODULE$.SPARK_VERSION_SHORT().replaceFirst("\\.\\d+$", "");
    String built = built();
    if (running.equals(built)) {
      return Optional.empty();
    }
    return Optional.of(
        "this jar is for Spark %s, and this is Spark %s; %s"
            .formatted(
                built,
                running,
                ALL.contains(running)
                    ? "use bellows-spark-" + running + (running.equals("3.5") ? "_2.12" : "_2.13")
                    : "there are jars only for Spark " + String.join(", ", ALL)));
  }

  private static String built() {
    try (InputStream line = SparkLine.class.getResourceAsStream("spark-line.txt")) {
      return new String(Objects.requireNonNull(line).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
