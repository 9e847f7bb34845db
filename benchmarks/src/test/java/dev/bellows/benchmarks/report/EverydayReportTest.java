package dev.bellows.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.bellows.benchmarks.everyday.EverydayResult;
import dev.bellows.benchmarks.everyday.StepTiming;
import dev.bellows.benchmarks.run.Contender;
import java.util.List;
import org.junit.jupiter.api.Test;

class EverydayReportTest {
  private static final List<StepTiming> SPARK = List.of(step("copy", 8, "a"), step("sort", 4, "b"));

  @Test
  void listsTheWorstGainFirstAndThenTheGeometricMean() {
    EverydayResult result = result(Contender.BELLOWS, step("copy", 1, "a"), step("sort", 2, "b"));

    assertThat(result.isRight()).isTrue();
    assertThat(new EverydayReport(result).markdown())
        .containsSubsequence(
            "1,000 events", "sort", "2.00 (2.00x)", "copy", "1.00 (8.00x)", "mean: all", "4.00x");
  }

  @Test
  void givesAWrongAnswerNoGain() {
    EverydayResult result =
        result(Contender.BELLOWS, step("copy", 1, "other"), step("sort", 2, "b"));

    assertThat(result.isRight()).isFalse();
    assertThat(new EverydayReport(result).markdown())
        .containsSubsequence(
            "copy", "fault", "sort", "mean: all", "2.00x", "copy on bellows differs from Spark");
  }

  @Test
  void reportsAPeersFailureWithoutFailing() {
    StepTiming failed = new StepTiming("writes", "copy", 1000, 0, null, "IOError: full\nat here");
    EverydayResult result = result(Contender.COMET, failed, step("sort", 2, "b"));

    assertThat(result.isRight()).isTrue();
    assertThat(new EverydayReport(result).markdown())
        .endsWith("copy on comet failed with IOError: full\n");
  }

  private static EverydayResult result(Contender engine, StepTiming... steps) {
    return new EverydayResult(ImmutableMap.of(Contender.SPARK, SPARK, engine, List.of(steps)));
  }

  private static StepTiming step(String name, double seconds, String answer) {
    return new StepTiming("writes", name, 1000, seconds, answer, null);
  }
}
