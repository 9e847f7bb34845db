package dev.bellows.insight.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.finding.Finding;
import dev.bellows.insight.model.Application;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  @TempDir Path folder;

  @Test
  void namesWhatRegressedAndWhatElseChangedThere() throws IOException {
    Step step = Step.of(5000).shuffling(1_000_000);
    Run before =
        new Run(1, 2, "spark.app.id=1", "spark.sql.autoBroadcastJoinThreshold=10m")
            .job("load at job.py:10", step.times(2))
            .query(
                "save at job.py:20",
                List.of("Scan parquet", "BroadcastHashJoin"),
                Map.of(),
                step.times(2));
    Run after =
        new Run(1, 2, "spark.app.id=2", "spark.sql.autoBroadcastJoinThreshold=-1")
            .job("load at job.py:12", step.times(2))
            .job("count at job.py:13", Step.of(1000).times(2))
            .query(
                "save at job.py:22",
                List.of("Scan parquet", "SortMergeJoin"),
                Map.of(),
                step.with("'Disk Bytes Spilled':104857600").times(8));
    Comparison comparison = Comparison.of(before.read(folder), after.read(folder));
    assertThat(comparison.changes())
        .containsExactly(
            new Comparison.Change(
                "save at job.py:22",
                5000,
                20_000,
                List.of(
                    "spill 0 B to 800.0 MiB",
                    "tasks 2 to 8",
                    "plan gained SortMergeJoin",
                    "plan lost BroadcastHashJoin")),
            new Comparison.Change("count at job.py:13", 0, 1000, List.of("only in the later run")));
    assertThat(comparison.settings())
        .containsExactly(
            new Comparison.Setting("spark.sql.autoBroadcastJoinThreshold", "10m", "-1"));
    assertThat(comparison.newFindings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.SPILL);
  }

  @Test
  void pairsBatchesOfAStreamThoughTheirIdsDiffer() throws IOException {
    Application before =
        new Run(1, 2)
            .job("runId = abcdefab-1111-2222-3333-aaaaaaaaaaaa", Step.of(5000).times(2))
            .read(folder);
    Application after =
        new Run(1, 2)
            .job("runId = 0f0f0f0f-eeee-2222-3333-bbbbbbbbbbbb", Step.of(5000).times(2))
            .read(folder);
    assertThat(Comparison.of(before, after).changes()).isEmpty();
  }

  @Test
  void aRunDoesNotDifferFromItself() throws IOException {
    Application run = new Run(1, 2).pause(60_000).job("load", Step.of(5000).times(2)).read(folder);
    Comparison comparison = Comparison.of(run, run);
    assertThat(comparison.changes()).isEmpty();
    assertThat(comparison.newFindings()).isEmpty();
  }
}
