package dev.bellows.benchmarks.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.bellows.benchmarks.answer.QueryShape;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.rules.Workload;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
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
      WorkerAssignment job = Wire.readJob(Files.readString(Path.of(args[0])));
      if (job instanceof WorkerAssignment.Generate generate) {
        generate(generate);
      } else if (job instanceof WorkerAssignment.RunQueries queries) {
        run(queries);
      } else if (job instanceof WorkerAssignment.RunUncut uncut) {
        runUncut(uncut);
      } else if (job instanceof WorkerAssignment.CompareRules rules) {
        compare(rules);
      }
      status = 0;
    } catch (Exception | Error e) {
      LOG.error("The job failed", e);
    } finally {
      // A thread that an engine leaves behind must not keep the benchmark waiting.
      System.exit(status);
    }
  }

  private static void generate(WorkerAssignment.Generate job) throws IOException {
    try (SparkSession spark = LocalSpark.start(job.engine(), job.resources())) {
      for (SuiteData data : job.dataSets()) {
        for (String table : data.missingTables()) {
          data.write(spark, table);
          send(new Event.TableWritten(data.scale(), table));
        }
        job.resources().storage().load(spark, data);
      }
    }
  }

  private static void run(WorkerAssignment.RunQueries job) throws IOException, SQLException {
    try (QueryRunner runner = start(job)) {
      SuiteData inUse = null;
      for (WorkerAssignment.Step step : job.steps()) {
        // A suite that starts over on the same data must not find its earlier results.
        if (!step.data().equals(inUse) || step.query().equals(job.steps().get(0).query())) {
          inUse = step.data();
          runner.use(inUse);
        }
        send(attempt(runner, step));
      }
      ProcessHandle self = ProcessHandle.current();
      send(
          new Event.Ended(
              Stream.concat(Stream.of(self), self.children())
                  .mapToDouble(Resident::peakMegabytes)
                  .sum()));
    }
  }

  private static QueryRunner start(WorkerAssignment.RunQueries job) throws SQLException {
    if (job.suite() instanceof PySparkEtl script) {
      return new SubmitRunner(script, job.engine(), job.resources());
    }
    if (!(job.suite() instanceof SqlSuite suite)) {
      return new EtlRunner(job.engine(), job.resources());
    }
    return job.engine() == Contender.DUCKDB
        ? new DuckDbRunner(suite, job.resources())
        : new SparkRunner(suite, job.engine(), job.resources());
  }

  private static void runUncut(WorkerAssignment.RunUncut job) throws IOException {
    SuiteData data = job.step().data();
    String sql = ((SqlSuite) data.suite()).sql(job.step().query(), data.scale());
    try (SparkSession spark = LocalSpark.start(job.engine(), job.resources())) {
      data.registerViews(spark);
      send(new Event.Uncut(Lists.newArrayList(QueryShape.of(spark.sql(sql)).uncutRows(spark))));
    }
  }

  private static void compare(WorkerAssignment.CompareRules job)
      throws IOException, TimeoutException {
    try (RuleRunner runner = new RuleRunner(job)) {
      for (Workload workload : job.workloads()) {
        send(new Event.Compared(runner.compare(workload)));
      }
    }
  }

  private static Event attempt(QueryRunner runner, WorkerAssignment.Step step) {
    try {
      return runner.run(step);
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
