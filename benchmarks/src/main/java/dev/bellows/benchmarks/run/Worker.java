package dev.bellows.benchmarks.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.bellows.benchmarks.tpch.TpchData;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The main class of an engine's JVM. It runs the job in the file that its argument names. */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  /** Unlike System.out this throws once the reader is gone, which ends an orphaned worker. */
  private static final OutputStream EVENTS = new FileOutputStream(FileDescriptor.out);

  private Worker() {}

  public static void main(String[] args) {
    int status = 1;
    try {
      Job job = Wire.readJob(Files.readString(Path.of(args[0])));
      if (job instanceof Job.Generate generate) {
        generate(generate);
      } else if (job instanceof Job.RunQueries queries) {
        run(queries);
      }
      status = 0;
    } catch (Exception | Error e) {
      LOG.error("The job failed", e);
    } finally {
      // A thread that an engine leaves behind must not keep the benchmark waiting.
      System.exit(status);
    }
  }

  private static void generate(Job.Generate job) throws IOException {
    try (SparkRunner spark = new SparkRunner(job.engine(), job.resources())) {
      for (TpchData data : job.dataSets()) {
        for (String table : data.missingTables()) {
          spark.write(data, table);
          send(new Event.TableWritten(data.scale(), table));
        }
      }
    }
  }

  private static void run(Job.RunQueries job) throws IOException, SQLException {
    try (QueryRunner runner =
        job.engine() == Engine.DUCKDB
            ? new DuckDbRunner(job.resources())
            : new SparkRunner(job.engine(), job.resources())) {
      TpchData inUse = null;
      for (Job.Step step : job.steps()) {
        if (!step.data().equals(inUse)) {
          inUse = step.data();
          runner.use(inUse);
        }
        send(attempt(runner, step.sql()));
      }
    }
  }

  private static Event attempt(QueryRunner runner, String sql) {
    try {
      return runner.run(sql);
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      LOG.error("A query failed", e);
      return new Event.Failed(
          Throwables.getRootCause(e).toString().lines().findFirst().orElseThrow());
    }
  }

  private static void send(Event event) throws IOException {
    EVENTS.write((Wire.write(event) + "\n").getBytes(UTF_8));
  }
}
