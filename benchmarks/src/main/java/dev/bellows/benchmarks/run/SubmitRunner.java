package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.Leeway;
import dev.bellows.benchmarks.answer.TableDigest;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.suite.SuiteData;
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
record SubmitRunner(PySparkEtl suite, Contender engine, Resources resources)
    implements QueryRunner {
  @Override
  public void use(SuiteData data) {}

  @Override
  public Event.Answered run(WorkerAssignment.Step step) {
    try {
      // The working directory is deleted when the benchmark ends.
      Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "job");
      Path lake = folder.resolve("lake");
      ProcessBuilder job =
          new SparkSubmit(
                  Path.of(suite.sparkSubmit()),
                  engine,
                  resources.cores(),
                  resources.megabytes(),
                  SparkSubmit.optionsOf(engine, resources),
                  List.of())
              .builder(PySparkEtl.install(folder, step.data(), lake));
      long start = System.nanoTime();
      int status = SparkSubmit.runToEnd(job.inheritIO());
      if (status != 0) {
        throw new BenchmarkException("spark-submit ended with status " + status);
      }
      return answer((System.nanoTime() - start) / 1e9, lake);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Event.Answered answer(double seconds, Path lake) throws IOException {
    long rows = 0;
    List<AnswerRow> lines = new ArrayList<>();
    try (SparkSession spark = LocalSpark.start(Contender.SPARK, resources)) {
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
