package dev.bellows.benchmarks.everyday;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bellows.benchmarks.run.BenchmarkException;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.FetchedJar;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.run.SparkSubmit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.IcebergBuild;

/**
 * Runs the steps with spark-submit, each engine in a JVM of its own.
 *
 * @param sizes numbers of events
 * @param steps names of steps or of their groups; none for all
 */
public record EverydayBenchmark(
    Path sparkSubmit,
    List<Contender> engines,
    Resources resources,
    Path data,
    List<Long> sizes,
    List<String> steps,
    int runs) {
  private static final List<String> SCRIPTS =
      List.of(
          "everyday",
          "data",
          "shop",
          "function_steps",
          "python_steps",
          "query_steps",
          "table_steps",
          "write_steps");

  public EverydayResult run(Path logs, Consumer<String> progress) throws IOException {
    Files.createDirectories(logs);
    Path scratch = Files.createTempDirectory("bellows-bench");
    try {
      for (String script : SCRIPTS) {
        try (InputStream text = EverydayBenchmark.class.getResourceAsStream(script + ".py")) {
          Files.copy(Objects.requireNonNull(text), scratch.resolve(script + ".py"));
        }
      }
      List<Path> jars = fetchTableFormats(scratch, logs);
      progress.accept("generating the data that is missing");
      submit(Contender.SPARK, 0, scratch, jars, logs.resolve("data.log"));
      Map<Contender, List<StepTiming>> timings = new LinkedHashMap<>();
      for (Contender engine : engines) {
        Path log = logs.resolve(engine + ".log");
        progress.accept("running " + engine + "; each step is listed in " + log);
        List<Path> own = new ArrayList<>(jars);
        if (engine.isComet()) {
          own.add(FetchedJar.COMET.fetchInto(scratch, logs));
        }
        timings.put(engine, submit(engine, runs, scratch, own, log));
      }
      return new EverydayResult(timings);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static List<Path> fetchTableFormats(Path scratch, Path logs) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (FetchedJar jar : FetchedJar.DELTA) {
      jars.add(jar.fetchInto(scratch, logs));
    }
    jars.add(
        new FetchedJar(
                "org.apache.iceberg", "iceberg-spark-runtime-4.1_2.13", IcebergBuild.version())
            .fetchInto(scratch, logs));
    return jars;
  }

  /** With no runs, it only generates the data. */
  private List<StepTiming> submit(
      Contender engine, int times, Path scratch, List<Path> jars, Path log) throws IOException {
    ObjectMapper json = new ObjectMapper();
    Path order = scratch.resolve("order.json");
    Path timings = scratch.resolve("timings.json");
    json.writeValue(
        order.toFile(),
        Map.of(
            "data",
            data.toString(),
            "sizes",
            sizes,
            "steps",
            steps,
            "runs",
            times,
            "timings",
            timings.toString()));
    List<String> options = new ArrayList<>(SparkSubmit.optionsOf(engine, resources));
    sessionSettings(scratch).forEach((key, value) -> options.add("--conf=" + key + "=" + value));
    ProcessBuilder job =
        new SparkSubmit(
                sparkSubmit,
                engine,
                resources.cores(),
                engine.heapMegabytes(resources),
                options,
                jars)
            .builder(List.of(scratch.resolve("everyday.py").toString(), order.toString()))
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    int status = SparkSubmit.runToEnd(job);
    if (status != 0) {
      throw new BenchmarkException("spark-submit ended with status " + status + "; see " + log);
    }
    return List.of(json.readValue(timings.toFile(), StepTiming[].class));
  }

  /** Both table formats are loaded for every step, as they are in many companies' jobs. */
  private Map<String, String> sessionSettings(Path scratch) {
    String iceberg = "org.apache.iceberg.spark.SparkCatalog";
    return Map.of(
        "spark.sql.extensions",
        "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.spark_catalog",
        "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.catalog.source",
        iceberg,
        "spark.sql.catalog.source.type",
        "hadoop",
        "spark.sql.catalog.source.warehouse",
        data.toString(),
        "spark.sql.catalog.scratch",
        iceberg,
        "spark.sql.catalog.scratch.type",
        "hadoop",
        "spark.sql.catalog.scratch.warehouse",
        scratch.toString(),
        "spark.sql.session.timeZone",
        "UTC",
        "spark.sql.execution.arrow.pyspark.enabled",
        "true");
  }
}
