package dev.bellows.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.insight.scaling.Demand;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class ScalingSettingsTest {
  private final SparkConf conf = new SparkConf(false).set("spark.bellows.scaling.enabled", "true");

  @Test
  void isOffUnlessAskedFor() {
    assertThat(ScalingSettings.bounds(new SparkConf(false))).isEmpty();
  }

  @Test
  void needsAnUpperBound() {
    assertThatThrownBy(() -> ScalingSettings.bounds(conf))
        .hasMessageContaining("needs spark.dynamicAllocation.maxExecutors");
    assertThat(ScalingSettings.bounds(conf.set("spark.dynamicAllocation.maxExecutors", "4")))
        .contains(new Demand.Bounds(0, 4));
  }

  @Test
  void refusesToCompeteWithSparksOwnPolicy() {
    assertThatThrownBy(
            () -> ScalingSettings.bounds(conf.set("spark.dynamicAllocation.enabled", "true")))
        .hasMessageContaining("Set only one");
  }
}
