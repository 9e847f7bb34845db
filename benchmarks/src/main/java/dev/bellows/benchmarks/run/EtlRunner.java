package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.Leeway;
import dev.bellows.benchmarks.answer.TableDigest;
import dev.bellows.benchmarks.etl.EtlJob;
import dev.bellows.benchmarks.etl.EtlStep;
import dev.bellows.benchmarks.suite.SuiteData;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.jspecify.annotations.Nullable;

/** Runs the steps of the ETL job. A step's answer is a digest of the table that it made. */
final class EtlRunner implements QueryRunner {
  private static final String ENABLED = "spark.bellows.enabled";

  private final Contender engine;
  private final SparkSession spark;
  private final LastWrite lastWrite = new LastWrite();
  private @Nullable EtlJob job;

  EtlRunner(Contender engine, Resources resources) {
    this.engine = engine;
    this.spark = LocalSpark.start(engine, resources);
    spark.listenerManager().register(lastWrite);
  }

  @Override
  public void use(SuiteData data) {
    spark.catalog().clearCache();
    // The working directory is deleted when the benchmark ends.
    job = new EtlJob(spark, data, Path.of("lake-" + UUID.randomUUID()).toAbsolutePath());
  }

  @Override
  public Event.Answered run(WorkerAssignment.Step step) {
    spark.sparkContext().setJobDescription(step.description());
    long start = System.nanoTime();
    Dataset<Row> table = Objects.requireNonNull(job).run(EtlStep.making(step.query().name()));
    double seconds = (System.nanoTime() - start) / 1e9;

    spark.sparkContext().setJobDescription("digest");
    Offload offload = engine.isBellows() ? Offload.of(planThatMade(table)) : null;
    TableDigest digest = digestOnPlainSpark(table);
    return new Event.Answered(
        seconds, digest.rowCount(), digest.lines(), Leeway.ANY_ORDER, offload);
  }

  private SparkPlan planThatMade(Dataset<Row> table) {
    if (table.queryExecution().withCachedData() instanceof InMemoryRelation cached) {
      return cached.cachedPlan();
    }
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new IllegalStateException("Spark did not report the step's plan", e);
    }
    return Objects.requireNonNull(lastWrite.plan);
  }

  private TableDigest digestOnPlainSpark(Dataset<Row> table) {
    spark.conf().set(ENABLED, false);
    try {
      return TableDigest.of(table);
    } finally {
      spark.conf().unset(ENABLED);
    }
  }

  @Override
  public void close() {
    spark.stop();
  }

  /** Only a listener gets to see the plan of a write. */
  private static final class LastWrite implements QueryExecutionListener {
    volatile @Nullable SparkPlan plan;

    @Override
    public void onSuccess(String action, QueryExecution execution, long nanoseconds) {
      if (execution.logical() instanceof DataWritingCommand) {
        plan = execution.executedPlan();
      }
    }

    @Override
    public void onFailure(String action, QueryExecution execution, Exception error) {
      plan = null;
    }
  }
}
