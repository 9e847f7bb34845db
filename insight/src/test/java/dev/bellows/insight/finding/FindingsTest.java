package dev.bellows.insight.finding;

import static dev.bellows.insight.finding.Finding.Kind.DRIVER_TIME;
import static dev.bellows.insight.finding.Finding.Kind.FAILURES;
import static dev.bellows.insight.finding.Finding.Kind.GC_PRESSURE;
import static dev.bellows.insight.finding.Finding.Kind.IDLE_EXECUTORS;
import static dev.bellows.insight.finding.Finding.Kind.SKEW;
import static dev.bellows.insight.finding.Finding.Kind.SMALL_FILES;
import static dev.bellows.insight.finding.Finding.Kind.SPILL;
import static dev.bellows.insight.finding.Finding.Kind.TOO_FEW_PARTITIONS;
import static dev.bellows.insight.finding.Finding.Kind.TOO_MANY_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.model.Application;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  @TempDir Path folder;

  @Test
  void aHealthyJobHasNoneThoughItTakesSecondsToStart() throws IOException {
    Run run = new Run(2, 2).pause(8000).job("first", Step.of(900).times(16)).pause(700);
    assertThat(findings(run.job("second", Step.of(2000).with("'JVM GC Time':100").times(4))))
        .isEmpty();
  }

  @Test
  void driverTimeNamesTheJobThatEndedIt() throws IOException {
    Finding finding =
        only(
            new Run(1, 2)
                .job("load", Step.of(5000).times(2))
                .pause(30_000)
                .job("save", Step.of(5000).times(2)),
            DRIVER_TIME);
    assertThat(finding.costMillis()).isEqualTo(30_000);
    assertThat(finding.evidence())
        .containsExactly(
            "No job ran for 30.0 s, which is 75% of the time.", "30.0 s before job 1 (save).");
  }

  @Test
  void skewCostsWhatAnEvenSpreadWouldSave() throws IOException {
    Finding finding =
        only(
            new Run(2, 2)
                .job(
                    "join",
                    Step.of(33_000).shuffling(9000).then(Step.of(1000).shuffling(10).times(7))),
            SKEW);
    assertThat(finding.costMillis()).isEqualTo(33_000 - 40_000 / 4);
    assertThat(finding.evidence().get(0))
        .contains("task 0 on executor 0 took 33.0 s for 9,000 records");
    assertThat(finding.change()).contains("salt");
  }

  @Test
  void aSkewedTaskThatStartsLateCostsMore() throws IOException {
    List<Step> steps = new ArrayList<>(Step.of(1000).times(20));
    steps.add(Step.of(20_000));
    assertThat(only(new Run(1, 2).job("join", steps), SKEW).costMillis()).isEqualTo(10_000);
  }

  @Test
  void aSlowTaskWithNoMoreRecordsIsNotBlamedOnKeys() throws IOException {
    Run run =
        new Run(1, 4)
            .job("map", Step.of(30_000).shuffling(10).then(Step.of(1000).shuffling(10).times(7)));
    assertThat(only(run, SKEW).change()).contains("spark.speculation");
  }

  @Test
  void aLongTaskThatOthersKeepCompanyIsNoFinding() throws IOException {
    assertThat(findings(new Run(1, 2).job("map", Step.of(10_000).then(Step.of(1000).times(30)))))
        .isEmpty();
  }

  @Test
  void spillCountsByItsShareOfTheData() throws IOException {
    Step sorting = Step.of(30_000).shuffling(1_000_000);
    Finding finding =
        only(
            new Run(1, 2).job("sort", sorting.with("'Disk Bytes Spilled':100000000").times(2)),
            SPILL);
    assertThat(finding.costMillis()).isEqualTo(10_000);
    assertThat(finding.change()).contains("spark.sql.shuffle.partitions");
    assertThat(
            findings(new Run(1, 2).job("sort", sorting.with("'Disk Bytes Spilled':1000").times(2))))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"yarn, executor", "local[2], driver"})
  void gcPressureNamesTheFlagsOfTheJvmThatRunsTasks(String master, String jvm) throws IOException {
    Run run =
        new Run(1, 2, "spark.master=" + master)
            .job("cache", Step.of(10_000).with("'JVM GC Time':4000").times(2));
    assertThat(only(run, GC_PRESSURE).change())
        .contains("-Xlog:gc*", "spark." + jvm + ".extraJavaOptions");
  }

  @Test
  void failuresAreGroupedByReasonAndToldHoweverCheap() throws IOException {
    Run run =
        new Run(1, 1)
            .job(
                "load",
                Step.of(20)
                    .failing("bad row 17\nmore")
                    .then(Step.of(30).failing("bad row 18").then(Step.of(9000).times(3))));
    Finding finding = only(run, FAILURES);
    assertThat(finding.costMillis()).isEqualTo(50);
    assertThat(finding.evidence())
        .containsExactly("2 tasks failed, first in stage 0 on executor 0: Oops: bad row 17");
  }

  @Test
  void aKilledTaskIsUnsuccessfulButNoFailure() throws IOException {
    Application application =
        new Run(1, 1)
            .job("load", Step.of(900).endingIn("TaskKilled", "").then(Step.of(900).times(3)))
            .read(folder);
    assertThat(application.counts().unsuccessfulTasks()).isOne();
    assertThat(Findings.of(application)).isEmpty();
  }

  @Test
  void smallFilesAreFoundByTheMetricsOfTheScan() throws IOException {
    assertThat(only(scanning(2000, 20_480_000), SMALL_FILES).evidence())
        .containsExactly("Query 0 (read) read 2,000 files of 10.0 KiB on average.");
    assertThat(findings(scanning(2000, 200_000_000_000L))).isEmpty();
  }

  @Test
  void oneLongTaskIsTooFewUnlessBellowsGaveItAllCores() throws IOException {
    Finding finding = only(new Run(1, 4).job("gzip", Step.of(40_000).times(1)), TOO_FEW_PARTITIONS);
    assertThat(finding.costMillis()).isEqualTo(30_000);
    assertThat(findings(new Run(1, 4).onRdd("FusedRdd").job("q", Step.of(40_000).times(1))))
        .isEmpty();
  }

  @Test
  void aTaskThatTakesAllCoresOfItsExecutorFillsIt() throws IOException {
    assertThat(findings(new Run(1, 4, "spark.task.cpus=4").job("train", Step.of(40_000).times(1))))
        .isEmpty();
  }

  @Test
  void thousandsOfEmptyTasksAreTooMany() throws IOException {
    Run run = new Run(1, 2).job("group", Step.of(6).shuffling(1).times(4000));
    assertThat(only(run, TOO_MANY_PARTITIONS).change()).contains("about 6 tasks");
  }

  @Test
  void executorsThatShortStagesNeverFillAreIdle() throws IOException {
    Run run = new Run(10, 2);
    IntStream.range(0, 20).forEach(i -> run.job("step", Step.of(2000).times(4)));
    assertThat(only(run, IDLE_EXECUTORS).change()).contains("spark.executor.instances towards 2");
  }

  @Test
  void theCostliestComesFirst() throws IOException {
    Run run = new Run(1, 4).job("join", Step.of(90_000).then(Step.of(1000).times(7))).pause(40_000);
    run.job("load", Step.of(100).failing("no").then(Step.of(100).times(4)));
    assertThat(findings(run))
        .extracting(Finding::kind)
        .containsExactly(SKEW, DRIVER_TIME, FAILURES);
  }

  private static Run scanning(long files, long bytes) {
    return new Run(1, 2)
        .query(
            "read",
            List.of("Scan parquet"),
            Map.of("number of files read", files, "size of files read", bytes),
            Step.of(4000).with("'Input Metrics':{'Bytes Read':5000000}").times(8));
  }

  private Finding only(Run run, Finding.Kind kind) throws IOException {
    List<Finding> findings = findings(run);
    assertThat(findings).extracting(Finding::kind).containsExactly(kind);
    return findings.get(0);
  }

  private List<Finding> findings(Run run) throws IOException {
    return Findings.of(run.read(folder));
  }
}
