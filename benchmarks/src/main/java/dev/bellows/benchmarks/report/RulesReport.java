package dev.bellows.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.benchmarks.rules.RuleResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The result of {@code bench rules}. */
public final class RulesReport {
  private RulesReport() {}

  public static String markdown(List<RuleResult> results) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Workload",
            "Seconds",
            "Gain",
            "Plain Spark",
            "MB scanned",
            "MB shuffled",
            "Planning ms",
            "Fired",
            "Answers equal"));
    for (RuleResult result : results) {
      rows.add(
          List.of(
              result.workload(),
              both(result, cost -> Figures.seconds(cost.seconds())),
              Figures.ratio(result.off().seconds() / result.on().seconds()),
              Figures.seconds(result.spark().seconds()),
              both(result, cost -> megabytes(cost.bytesScanned())),
              both(result, cost -> megabytes(cost.bytesShuffled())),
              both(result, cost -> String.valueOf(Math.round(1000 * cost.planningSeconds()))),
              result.fired() ? "yes" : "no",
              result.equal() ? "yes" : "no"));
    }
    return "Each pair of figures is with the rule off / on.\n\n" + MarkdownReport.layOut(rows);
  }

  /** Returns the files that it wrote. */
  public static List<Path> write(List<RuleResult> results, Path directory) throws IOException {
    return List.of(
        Files.writeString(directory.resolve("rules.md"), markdown(results)),
        Files.writeString(
            directory.resolve("rules.json"),
            new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(results)));
  }

  private static String both(RuleResult result, Function<RuleResult.Cost, String> figure) {
    return figure.apply(result.off()) + " / " + figure.apply(result.on());
  }

  private static String megabytes(long bytes) {
    return String.format(Locale.ROOT, "%.1f", bytes / 1e6);
  }
}
