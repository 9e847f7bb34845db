package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.suite.DeltaStorage;
import dev.bellows.benchmarks.suite.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A jar that is no dependency of the build, as it is large: Maven fetches it when it is wanted. */
public record FetchedJar(String group, String artifact, String version) {
  public static final FetchedJar COMET =
      new FetchedJar("org.apache.datafusion", "comet-spark-spark4.1_2.13", "1.2.0");

  public static final List<FetchedJar> DELTA =
      Stream.of(
              "delta-spark_4.1_2.13", "delta-storage", "delta-kernel-api", "delta-kernel-defaults")
          .map(artifact -> new FetchedJar("io.delta", artifact, "4.4.1"))
          .toList();

  /** What Spark needs to read the tables. */
  static List<FetchedJar> of(Storage storage) {
    return storage instanceof DeltaStorage ? DELTA : List.of();
  }

  Path in(Path directory) {
    return directory.resolve(artifact + "-" + version + ".jar");
  }

  /** Gives the path of the jar. */
  public Path fetchInto(Path directory, Path logs) throws IOException {
    Path log = logs.resolve("fetch-" + artifact + ".log");
    Process maven =
        new ProcessBuilder(
                "mvn",
                "--batch-mode",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
                "-Dartifact=" + String.join(":", group, artifact, version),
                "-DoutputDirectory=" + directory)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (maven.onExit().join().exitValue() != 0) {
      throw new BenchmarkException(
          "Maven could not fetch %s %s; see %s".formatted(artifact, version, log));
    }
    return in(directory);
  }
}
