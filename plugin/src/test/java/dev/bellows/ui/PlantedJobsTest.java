package dev.bellows.ui;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.insight.finding.Finding;
import dev.bellows.insight.finding.Findings;
import dev.bellows.insight.log.Logs;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.report.Profile;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real jobs on plain Spark, each with one fault, seen both by the listener and in the log. */
@Tag("long")
class PlantedJobsTest {
  @TempDir Path logs;

  /** The first job in a JVM spends seconds on loading classes, which is a finding of its own. */
  @BeforeAll
  static void loadSpark() {
    LocalSpark.inApplication(plain(), () -> group(col("id"), 8, 0));
  }

  @Test
  void aHealthyJobHasNoFinding() {
    Application application = run(() -> group(col("id"), 400, 10));
    assertThat(application.counts().endedTasks()).isEqualTo(12);
    assertThat(Findings.of(application)).isEmpty();
  }

  @Test
  void skew() {
    Finding first = first(() -> group(expr("if(id < 450, 0, id)"), 500, 10));
    assertThat(first.kind()).isEqualTo(Finding.Kind.SKEW);
    assertThat(first.evidence().get(0))
        .containsPattern("on executor driver took .* for 45\\d records");
  }

  @Test
  void spill() {
    SparkConf tight =
        plain()
            .set("spark.testing.memory", String.valueOf(480 << 20))
            .set("spark.memory.fraction", "0.2");
    Application application =
        run(
            tight,
            () ->
                LocalSpark.spark()
                    .range(0, 6_000_000, 1, 2)
                    .selectExpr("xxhash64(id) as key", "repeat(cast(id as string), 4) as text")
                    .sortWithinPartitions("key")
                    .write()
                    .format("noop")
                    .mode("overwrite")
                    .save());
    assertThat(Findings.of(application))
        .first()
        .extracting(Finding::kind)
        .isEqualTo(Finding.Kind.SPILL);
  }

  @Test
  void driverTime() {
    Finding first =
        first(
            () -> {
              group(col("id"), 100, 10);
              pause(5500);
              group(col("id"), 100, 10);
            });
    assertThat(first.kind()).isEqualTo(Finding.Kind.DRIVER_TIME);
    assertThat(first.evidence().get(1)).contains("before job 1");
  }

  @Test
  void failures() {
    UDF1<Long, Long> flaky =
        id -> {
          pause(300);
          if (TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("no connection for row " + id);
          }
          return id;
        };
    Finding first =
        first(
            () ->
                LocalSpark.spark()
                    .range(0, 4, 1, 4)
                    .select(udf(flaky, DataTypes.LongType).apply(col("id")))
                    .collectAsList());
    assertThat(first.kind()).isEqualTo(Finding.Kind.FAILURES);
    assertThat(first.evidence())
        .singleElement()
        .asString()
        .contains("4 tasks failed", "no connection for row");
  }

  /** Shuffles rows by a key, and then takes some time over each. */
  private static void group(Column key, int rows, long millisPerRow) {
    UDF1<Long, Long> slow =
        id -> {
          pause(millisPerRow);
          return id;
        };
    LocalSpark.spark()
        .range(0, rows, 1, 4)
        .repartition(8, key)
        .select(udf(slow, DataTypes.LongType).asNondeterministic().apply(col("id")))
        .collectAsList();
  }

  /** The planted work: it takes the same time on any machine. */
  private static void pause(long millis) {
    sleepUninterruptibly(Duration.ofMillis(millis));
  }

  private static SparkConf plain() {
    return LocalSpark.conf()
        .remove("spark.plugins")
        .setMaster("local[2,2]")
        .set("spark.sql.adaptive.enabled", "false");
  }

  private Finding first(Runnable job) {
    List<Finding> findings = Findings.of(run(job));
    assertThat(findings).isNotEmpty();
    return findings.get(0);
  }

  private Application run(Runnable job) {
    return run(plain(), job);
  }

  /** Also checks that the listener, all alone, prints just what the log gives. */
  private Application run(SparkConf conf, Runnable job) {
    conf.set("spark.extraListeners", "dev.bellows.BellowsListener")
        .set("spark.eventLog.enabled", "true")
        .set("spark.eventLog.dir", logs.toString());
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream stderr = System.err;
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      LocalSpark.inApplication(conf, job);
    } finally {
      System.setErr(stderr);
    }
    Application application =
        new Logs(Map.of(), skipped -> {}).read(List.of(logs.toString())).findAny().orElseThrow();
    assertThat(application.gaps()).isEmpty();
    assertThat(printed.toString(UTF_8)).contains(TextWriter.write(Profile.summary(application)));
    return application;
  }
}
