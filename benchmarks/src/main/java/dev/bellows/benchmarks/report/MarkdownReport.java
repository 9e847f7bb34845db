package dev.bellows.benchmarks.report;

import static java.util.stream.Collectors.joining;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.EngineResult;
import dev.bellows.benchmarks.run.Offload;
import dev.bellows.benchmarks.run.QueryResult;
import dev.bellows.benchmarks.run.Verdict;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The result as a Markdown table, padded so that it also reads well in a terminal. */
public final class MarkdownReport {
  private static final String NONE = "-";

  private final BenchmarkResult result;

  private MarkdownReport(BenchmarkResult result) {
    this.result = result;
  }

  public static String render(BenchmarkResult result) {
    MarkdownReport report = new MarkdownReport(result);
    return Stream.of(report.heading(), layOut(report.rows()), report.notes())
        .filter(part -> !part.isEmpty())
        .collect(joining("\n"));
  }

  private String heading() {
    Benchmark benchmark = result.benchmark();
    String warmUp =
        benchmark
            .warmUp()
            .map(data -> "after a warm-up at scale " + SuiteData.label(data.scale()))
            .orElse("with no warm-up");
    return "%s.\nSeconds for one run of each %s, %s.%s\n"
        .formatted(
            Figures.title(benchmark),
            benchmark.suite().queryNoun(),
            warmUp,
            benchmark.runs() > 1
                ? " Of an engine's " + benchmark.runs() + " runs, this has the median total."
                : "");
  }

  private List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        row(
            StringUtils.capitalize(result.benchmark().suite().queryNoun()),
            engine -> engine.engine().toString()));
    for (int i = 0; i < result.benchmark().queries().size(); i++) {
      int index = i;
      String name = result.benchmark().queries().get(index).name();
      rows.add(row(name, engine -> time(engine.queries().get(index))));
    }
    rows.add(row("Total", engine -> text(engine.totalSeconds(), Figures::seconds)));
    if (result.benchmark().runs() > 1) {
      rows.add(row("All totals", this::totals));
    }
    if (result.spark().isPresent()) {
      rows.add(row("Over Spark", engine -> text(result.speedUp(engine), Figures::ratio)));
      rows.add(row("Answers equal", MarkdownReport::equalAnswers));
    }
    if (result.engines().stream().flatMap(MarkdownReport::offloads).findAny().isPresent()) {
      rows.add(row("Fully native", engine -> nativeQueries(engine, false)));
      if (result.engines().stream()
          .flatMap(MarkdownReport::offloads)
          .anyMatch(Offload::callsSpark)) {
        rows.add(row("Native, with calls to Spark's code", engine -> nativeQueries(engine, true)));
      }
      rows.add(row("Replays", MarkdownReport::replays));
    }
    if (result.engines().stream().anyMatch(engine -> engine.residentMegabytes().isPresent())) {
      rows.add(
          row(
              "Resident MB",
              engine ->
                  text(engine.residentMegabytes(), size -> String.valueOf(Math.round(size)))));
    }
    return rows;
  }

  private List<String> row(String label, Function<EngineResult, String> cell) {
    return Stream.concat(Stream.of(label), result.engines().stream().map(cell)).toList();
  }

  private String totals(EngineResult engine) {
    return result.runsOf(engine.engine()).stream()
        .map(run -> text(run.totalSeconds(), Figures::seconds))
        .collect(joining(", "));
  }

  private static String time(QueryResult query) {
    return query instanceof QueryResult.Finished finished
        ? Figures.seconds(finished.seconds())
        : "failed";
  }

  private static String text(OptionalDouble figure, DoubleFunction<String> format) {
    return figure.isPresent() ? format.apply(figure.getAsDouble()) : NONE;
  }

  private static String equalAnswers(EngineResult engine) {
    long equal =
        engine.finished().stream().filter(q -> q.verdict() instanceof Verdict.Equal).count();
    return engine.engine() == Contender.SPARK ? NONE : equal + "/" + engine.queries().size();
  }

  private static String nativeQueries(EngineResult engine, boolean callsSpark) {
    long count =
        offloads(engine).filter(run -> run.fullyNative() && run.callsSpark() == callsSpark).count();
    return engine.engine().isBellows() ? count + "/" + engine.queries().size() : NONE;
  }

  private static String replays(EngineResult engine) {
    return engine.engine().isBellows()
        ? String.valueOf(offloads(engine).mapToLong(Offload::replays).sum())
        : NONE;
  }

  private static Stream<Offload> offloads(EngineResult engine) {
    return engine.finished().stream().flatMap(query -> query.offload().stream());
  }

  static String layOut(List<List<String>> rows) {
    List<Integer> widths =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
            .toList();
    StringBuilder table = new StringBuilder();
    for (int r = 0; r < rows.size(); r++) {
      for (int i = 0; i < widths.size(); i++) {
        String cell = rows.get(r).get(i);
        String padding = " ".repeat(widths.get(i) - cell.length());
        table.append("| ").append(i == 0 ? cell + padding : padding + cell).append(' ');
      }
      table.append("|\n");
      if (r == 0) {
        for (int i = 0; i < widths.size(); i++) {
          table.append('|').append("-".repeat(widths.get(i) + 1)).append(i == 0 ? '-' : ':');
        }
        table.append("|\n");
      }
    }
    return table.toString();
  }

  private String notes() {
    List<String> notes = new ArrayList<>();
    if (result.spark().isEmpty()) {
      notes.add("Spark was not run, so there is no ratio and no answer was compared.");
    }
    for (EngineResult engine : result.engines()) {
      for (QueryResult query : engine.queries()) {
        notes(query).forEach(note -> notes.add(engine.engine() + " " + query.query() + " " + note));
      }
      if (engine.engine() == Contender.DUCKDB && engine.hasDifferentAnswer()) {
        notes.add("DuckDB has its own rules for decimals, so its differences do not fail the run.");
      }
    }
    return notes.stream().map(note -> "- " + note + "\n").collect(joining());
  }

  private static List<String> notes(QueryResult query) {
    if (!(query instanceof QueryResult.Finished finished)) {
      return List.of("failed: " + ((QueryResult.Failed) query).error());
    }
    List<String> notes = new ArrayList<>();
    if (finished.verdict() instanceof Verdict.Different different) {
      notes.add("differs: " + different.difference());
    }
    for (Offload offload : finished.offload().stream().toList()) {
      offload.fallbacks().forEach(fallback -> notes.add("stayed on Spark: " + fallback));
      if (offload.replays() > 0) {
        notes.add("had tasks replayed on Spark: " + offload.replays());
      }
    }
    return notes;
  }
}
