package dev.bellows.benchmarks.run;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EngineTest {
  private static final Resources RESOURCES = new Resources(2, 14 * 1024, 16);

  @Test
  void sparkHasAllTheMemoryAsHeap() {
    assertThat(Contender.SPARK.heapMegabytes(RESOURCES)).isEqualTo(14 * 1024);
    assertThat(Contender.SPARK.settings(RESOURCES)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"COMET", "COMET_TUNED", "BELLOWS", "BELLOWS_UNFUSED"})
  void pluginsSplitTheMemoryFourToTen(Contender engine) {
    assertThat(engine.heapMegabytes(RESOURCES)).isEqualTo(4 * 1024);
    assertThat(engine.settings(RESOURCES)).containsEntry("spark.memory.offHeap.size", "10240m");
  }

  @Test
  void oneSettingIsOneSetting() {
    assertThat(Contender.BELLOWS_ONE_SETTING.heapMegabytes(RESOURCES)).isEqualTo(4 * 1024);
    assertThat(Contender.BELLOWS_ONE_SETTING.settings(RESOURCES))
        .containsExactly(entry("spark.plugins", "dev.bellows.BellowsPlugin"));
  }
}
