package dev.bellows.benchmarks.run;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.rules.RuleResult;
import dev.bellows.benchmarks.rules.Workload;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Storage;
import dev.bellows.benchmarks.suite.SuiteData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;

/** Writes the missing data, then times the engines one after another and checks their answers. */
public final class BenchmarkRunner {
  private final Benchmark benchmark;
  private final WorkerLauncher launcher;
  private final Consumer<String> progress;
  private final Map<Query, Event.Answered> sparkAnswers = new HashMap<>();
  private final Map<Query, List<AnswerRow>> uncutAnswers = new HashMap<>();

  private BenchmarkRunner(Benchmark benchmark, WorkerLauncher launcher, Consumer<String> progress) {
    this.benchmark = benchmark;
    this.launcher = launcher;
    this.progress = progress;
  }

  /**
   * Runs the benchmark.
   *
   * @param logs the folder for each JVM's log
   * @param progress gets a line after each of the {@link Benchmark#steps}
   */
  public static BenchmarkResult run(Benchmark benchmark, Path logs, Consumer<String> progress)
      throws IOException {
    return withData(benchmark, logs, progress, BenchmarkRunner::measureAll);
  }

  private BenchmarkResult measureAll() {
    List<EngineResult> runs = new ArrayList<>();
    for (int run = 0; run < benchmark.runs(); run++) {
      benchmark.engines().forEach(engine -> runs.add(measure(engine)));
    }
    return new BenchmarkResult(benchmark, runs);
  }

  /** Runs each workload with its rule off and on. */
  public static List<RuleResult> compareRules(
      SuiteData data,
      Resources resources,
      List<Workload> workloads,
      Path logs,
      Consumer<String> progress)
      throws IOException {
    return withData(
        new Benchmark(data, Optional.empty(), List.of(), List.of(), resources),
        logs,
        progress,
        runner -> runner.compare(new WorkerAssignment.CompareRules(resources, data, workloads)));
  }

  private List<RuleResult> compare(WorkerAssignment.CompareRules job) {
    List<RuleResult> results = new ArrayList<>();
    Optional<String> crash =
        launcher.run(
            "rules",
            job,
            event -> {
              RuleResult result = ((Event.Compared) event).result();
              progress.accept(
                  String.format(
                      Locale.ROOT,
                      "%s %.2f s off, %.2f s on",
                      result.workload(),
                      result.off().seconds(),
                      result.on().seconds()));
              results.add(result);
            });
    if (crash.isPresent()) {
      throw new BenchmarkException("a workload failed: " + crash.get());
    }
    return results;
  }

  private static <T> T withData(
      Benchmark benchmark,
      Path logs,
      Consumer<String> progress,
      Function<BenchmarkRunner, T> measure)
      throws IOException {
    Files.createDirectories(logs);
    Path scratch = Files.createTempDirectory("bellows-bench");
    try {
      if (benchmark.engines().stream().anyMatch(Contender::isComet)) {
        FetchedJar.COMET.fetchInto(scratch, logs);
      }
      for (FetchedJar jar : FetchedJar.of(benchmark.resources().storage())) {
        jar.fetchInto(scratch, logs);
      }
      WorkerLauncher launcher = new WorkerLauncher(scratch, logs.toAbsolutePath());
      BenchmarkRunner runner = new BenchmarkRunner(benchmark, launcher, progress);
      runner.generateData();
      return measure.apply(runner);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void generateData() throws IOException {
    boolean needsLoading = !(benchmark.resources().storage() instanceof Storage.Local);
    List<SuiteData> incomplete =
        benchmark.dataSets().stream()
            .filter(data -> needsLoading || !data.missingTables().isEmpty())
            .toList();
    if (incomplete.isEmpty()) {
      return;
    }
    for (SuiteData data : incomplete) {
      Files.createDirectories(data.directory());
    }
    Optional<String> crash =
        launcher.run(
            "generate",
            new WorkerAssignment.Generate(benchmark.resources(), incomplete),
            event -> {
              if (event instanceof Event.TableWritten written) {
                progress.accept(
                    "wrote " + written.table() + " at scale " + SuiteData.label(written.scale()));
              }
            });
    if (crash.isPresent()) {
      throw new BenchmarkException("the data could not be generated: " + crash.get());
    }
  }

  private EngineResult measure(Contender engine) {
    List<WorkerAssignment.Step> steps = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    for (SuiteData data : benchmark.warmUp().stream().toList()) {
      for (Query query : benchmark.suite().queries()) {
        steps.add(new WorkerAssignment.Step(data, query));
        labels.add(engine + " warm-up " + query);
      }
    }
    int firstTimed = steps.size();
    for (Query query : benchmark.queries()) {
      steps.add(new WorkerAssignment.Step(benchmark.data(), query));
      labels.add(engine + " " + query);
    }

    List<Event> events = new ArrayList<>();
    Optional<String> crash =
        launcher.run(
            engine.toString(),
            new WorkerAssignment.RunQueries(
                engine, benchmark.resources(), benchmark.suite(), steps),
            event -> {
              if (!(event instanceof Event.Ended)) {
                progress.accept(labels.get(events.size()) + " " + describe(event));
              }
              events.add(event);
            });

    List<QueryResult> results = new ArrayList<>();
    for (Query query : benchmark.queries()) {
      int step = firstTimed + results.size();
      results.add(
          step < events.size()
              ? result(engine, query, events.get(step))
              : new QueryResult.Failed(query, crash.orElse("its JVM ended early")));
    }
    OptionalDouble resident =
        events.stream()
            .filter(Event.Ended.class::isInstance)
            .mapToDouble(event -> ((Event.Ended) event).residentMegabytes())
            // A submitted job has ended by then.
            .filter(size -> !Double.isNaN(size) && !(benchmark.suite() instanceof PySparkEtl))
            .findAny();
    return new EngineResult(engine, results, resident);
  }

  private static String describe(Event event) {
    if (!(event instanceof Event.Answered answer)) {
      return "failed: " + ((Event.Failed) event).error();
    }
    Offload offload = answer.offload();
    return String.format(Locale.ROOT, "%.2f s", answer.seconds())
        + (offload == null || offload.fullyNative() ? "" : ", not fully native");
  }

  private QueryResult result(Contender engine, Query query, Event event) {
    if (!(event instanceof Event.Answered answer)) {
      return new QueryResult.Failed(query, ((Event.Failed) event).error());
    }
    Verdict verdict = new Verdict.NotCompared();
    if (engine == Contender.SPARK) {
      sparkAnswers.put(query, answer);
    } else {
      verdict = verdict(query, answer.rows());
    }
    return new QueryResult.Finished(
        query, answer.seconds(), answer.rowCount(), verdict, Optional.ofNullable(answer.offload()));
  }

  private Verdict verdict(Query query, List<AnswerRow> rows) {
    Event.Answered expected = sparkAnswers.get(query);
    if (expected == null) {
      return new Verdict.NotCompared();
    }
    return expected
        .leeway()
        .comparison(
            () -> uncutAnswers.computeIfAbsent(query, this::sparkAnswerWithoutLimit).iterator())
        .difference(expected.rows(), rows)
        .<Verdict>map(Verdict.Different::new)
        .orElseGet(Verdict.Equal::new);
  }

  /** With no rows if Spark fails, so that the difference in question stands. */
  private List<AnswerRow> sparkAnswerWithoutLimit(Query query) {
    List<AnswerRow> rows = new ArrayList<>();
    launcher.run(
        "spark-" + query + "-without-limit",
        new WorkerAssignment.RunUncut(
            benchmark.resources(), new WorkerAssignment.Step(benchmark.data(), query)),
        event -> {
          if (event instanceof Event.Uncut uncut) {
            rows.addAll(uncut.rows());
          }
        });
    return rows;
  }
}
