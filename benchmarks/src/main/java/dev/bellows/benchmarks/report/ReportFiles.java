package dev.bellows.benchmarks.report;

import dev.bellows.benchmarks.run.BenchmarkResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Saves a result in all three forms. */
public final class ReportFiles {
  private ReportFiles() {}

  /** Returns the files that it wrote. */
  public static List<Path> write(BenchmarkResult result, Path directory) throws IOException {
    Files.createDirectories(directory);
    String name = result.benchmark().suite().name();
    return List.of(
        Files.writeString(directory.resolve(name + ".md"), MarkdownReport.render(result)),
        Files.writeString(directory.resolve(name + ".json"), JsonReport.render(result)),
        Files.writeString(directory.resolve(name + ".svg"), SvgChart.render(result)));
  }
}
