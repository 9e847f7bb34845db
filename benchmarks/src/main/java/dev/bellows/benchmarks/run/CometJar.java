package dev.bellows.benchmarks.run;

import java.io.IOException;
import java.nio.file.Path;

/** Comet's jar. At 99 MB it is no dependency of the build: Maven fetches it when it is wanted. */
final class CometJar {
  private static final String ARTIFACT = "comet-spark-spark4.1_2.13";
  private static final String VERSION = "1.2.0";

  private CometJar() {}

  static Path in(Path directory) {
    return directory.resolve(ARTIFACT + "-" + VERSION + ".jar");
  }

  static void fetchInto(Path directory, Path log) throws IOException {
    Process maven =
        new ProcessBuilder(
                "mvn",
                "--batch-mode",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
                "-Dartifact=org.apache.datafusion:" + ARTIFACT + ":" + VERSION,
                "-DoutputDirectory=" + directory)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (maven.onExit().join().exitValue() != 0) {
      throw new BenchmarkException("Maven could not fetch Comet " + VERSION + "; see " + log);
    }
  }
}
