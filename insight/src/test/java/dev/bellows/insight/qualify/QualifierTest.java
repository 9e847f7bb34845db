package dev.bellows.insight.qualify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QualifierTest {
  private static final Support SUPPORT =
      new Support(Set.of("Scan parquet", "Project", "HashAggregate"), Set.of("sum"), Set.of());
  private static final String SCAN =
      "Scan parquet [a#1] Location: InMemoryFileIndex(1 paths)[file:/sales]";
  private static final String SUM = "HashAggregate(keys=[], functions=[partial_sum(a#1)])";
  private static final Step BUSY = Step.of(50_000);

  @TempDir Path folder;

  @Test
  void nativeSqlGainsMostWhereItFuses() throws IOException {
    Qualification local = qualify(query(new Run(1, 4), BUSY, SCAN, SUM));
    Qualification cluster = qualify(query(new Run(2, 2), BUSY, SCAN, SUM));
    assertThat(local.boundBy()).isEqualTo(Bound.SQL);
    assertThat(local.staysOnSpark()).isEmpty();
    assertThat(
            List.of(
                10_000L,
                cluster.saving().low(),
                cluster.saving().expected(),
                local.saving().expected(),
                local.saving().high(),
                49_999L))
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(local.coreHours(3_600_000)).isEqualTo(4);
  }

  @Test
  void aScanGainsLessTheLessSparkDidWithEachRow() throws IOException {
    Step quick = BUSY.with("'Input Metrics':{'Records Read':1000000000}");
    assertThat(qualify(query(new Run(1, 4), quick, SCAN, SUM)).saving().expected())
        .isBetween(1L, qualify(query(new Run(1, 4), BUSY, SCAN, SUM)).saving().expected() - 10_000);
  }

  @Test
  void anUnsupportedAggregateIsNamedAndLowersTheGain() throws IOException {
    Qualification partly =
        qualify(query(new Run(1, 4), BUSY, SCAN, SUM.replace("sum", "skewness"), "Project [b#2]"));
    assertThat(partly.staysOnSpark())
        .extracting(Qualification.Remainder::reason)
        .containsExactly("HashAggregate: the engine does not support the aggregate skewness");
    assertThat(partly.saving().expected()).isBetween(1L, 25_000L);
  }

  @Test
  void tasksThatWaitAreBoundByIo() throws IOException {
    assertNoGain(
        query(new Run(1, 4), BUSY.onCpuFor(2000), SCAN, SUM), Bound.IO, "Waiting for storage");
  }

  @Test
  void soAreSourcesThatSparkReads() throws IOException {
    assertNoGain(query(new Run(1, 4), BUSY, "Scan json [a#1]", SUM), Bound.IO, "Scan json");
    assertThat(qualify(query(new Run(1, 4), BUSY, SCAN.replace("file:", "s3a:"), SUM)).boundBy())
        .isEqualTo(Bound.SQL);
  }

  @Test
  void rddCodeAndPythonDoNotGain() throws IOException {
    assertNoGain(new Run(1, 4).job("map", BUSY.times(4)), Bound.RDD, "RDD code");
    assertNoGain(
        new Run(1, 4).onRdd("PythonRDD").job("map", BUSY.times(4)), Bound.PYTHON, "Python code");
    assertNoGain(
        query(new Run(1, 4), BUSY.onCpuFor(9000), SCAN, "BatchEvalPython [f(a#1)]"),
        Bound.PYTHON,
        "Python");
  }

  @Test
  void givesNoVerdictOnALogThatIsCutInItsLongStage() throws IOException {
    Run run = query(new Run(1, 4), BUSY, SCAN, SUM);
    run.end().removeIf(line -> line.matches("(?s).*(StageCompleted|JobEnd|ExecutionEnd).*"));
    assertThat(qualify(run).verdict()).startsWith("Its log is partial");
  }

  private void assertNoGain(Run run, Bound bound, String reason) throws IOException {
    Qualification qualification = qualify(run);
    assertThat(qualification.boundBy()).isEqualTo(bound);
    assertThat(qualification.verdict()).contains(bound.title(), "will not gain");
    assertThat(qualification.staysOnSpark().get(0).reason()).contains(reason);
  }

  private static Run query(Run run, Step step, String... plan) {
    return run.query("report", List.of(plan), Map.of(), step.times(4));
  }

  private Qualification qualify(Run run) throws IOException {
    return Qualifier.qualify(run.read(folder), SUPPORT);
  }
}
