package dev.bellows.benchmarks.report;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.suite.Storage;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.Locale;

/** Numbers as the table and the chart both spell them. */
final class Figures {
  private Figures() {}

  static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.2f", seconds);
  }

  static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  static String title(Benchmark benchmark) {
    Resources resources = benchmark.resources();
    int cores = resources.cores();
    long megabytes = resources.megabytes();
    return "%s at scale %s%s: %s, %s for each engine%s"
        .formatted(
            benchmark.suite().title(),
            SuiteData.label(benchmark.data().scale()),
            resources.storage() instanceof Storage.Local
                ? ""
                : " from " + resources.storage().title(),
            cores == 1 ? "1 core" : cores + " cores",
            megabytes % 1024 == 0 ? megabytes / 1024 + " GB" : megabytes + " MB",
            resources.executors() > 0 ? ", executors: " + resources.executors() : "");
  }
}
