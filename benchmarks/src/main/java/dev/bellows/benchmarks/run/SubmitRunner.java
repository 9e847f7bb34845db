package dev.bellows.benchmarks.run;

import dev.bellows.BellowsPlugin;
import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.Leeway;
import dev.bellows.benchmarks.answer.TableDigest;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.suite.SuiteData;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * Times spark-submit from its start to its exit. The answer is a digest of the tables that the job
 * wrote.
 */
record SubmitRunner(PySparkEtl suite, Engine engine, Resources resources) implements QueryRunner {
  @Override
  public void use(SuiteData data) {}

  @Override
  public Event.Answered run(Job.Step step) {
    try {
      // The working directory is deleted when the benchmark ends.
      Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "job");
      Path lake = folder.resolve("lake");
      List<String> command = options();
      command.addAll(PySparkEtl.install(folder, step.data(), lake));
      long start = System.nanoTime();
      runToEnd(command);
      return answer((System.nanoTime() - start) / 1e9, lake);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> options() {
    List<String> command =
        new ArrayList<>(
            List.of(
                suite.sparkSubmit(),
                "--master=local[" + resources.cores() + "]",
                "--driver-memory=" + resources.megabytes() + "m",
                "--conf=spark.driver.host=127.0.0.1",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.log.level=WARN",
                "--conf=spark.sql.shuffle.partitions=" + resources.shufflePartitions()));
    if (engine.isBellows()) {
      command.add(
          "--jars=" + BellowsPlugin.class.getProtectionDomain().getCodeSource().getLocation());
    }
    engine.settings(resources).forEach((key, value) -> command.add("--conf=" + key + "=" + value));
    return command;
  }

  private void runToEnd(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    // Where pip or conda installed it, it needs the Python beside it.
    builder
        .environment()
        .merge(
            "PATH",
            String.valueOf(Path.of(suite.sparkSubmit()).getParent()),
            (path, folder) -> folder + File.pathSeparator + path);
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new BenchmarkException("spark-submit ended with status " + status);
    }
  }

  private Event.Answered answer(double seconds, Path lake) throws IOException {
    long rows = 0;
    List<AnswerRow> lines = new ArrayList<>();
    try (SparkSession spark = LocalSpark.start(Engine.SPARK, resources)) {
      for (String table : PySparkEtl.results()) {
        TableDigest digest = TableDigest.of(spark.read().parquet(lake.resolve(table).toString()));
        rows += digest.rowCount();
        lines.addAll(digest.lines());
      }
    }
    return new Event.Answered(seconds, rows, lines, Leeway.ANY_ORDER, null);
  }

  @Override
  public void close() {}
}
