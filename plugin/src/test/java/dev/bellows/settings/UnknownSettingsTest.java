package dev.bellows.settings;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import java.io.StringWriter;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnknownSettingsTest {
  @BeforeAll
  static void declareSettings() {
    spark();
  }

  @ParameterizedTest
  @CsvSource({
    "spark.bellows.enable, spark.bellows.enabled",
    "spark.bellow.enabled, spark.bellows.enabled",
    "spark.Bellows.FUSE, spark.bellows.fuse",
    "spark.bellows.joinOrder, spark.bellows.optimizer.joinOrder",
    "spark.bellows.optimiser.cteReuse, spark.bellows.optimizer.cteReuse",
    "spark.bellows.scaling.enable, spark.bellows.scaling.enabled"
  })
  void nameTheNearestSetting(String typed, String meant) {
    assertThat(UnknownSettings.warning(typed))
        .contains("Bellows has no setting " + typed + ". Did you mean " + meant + "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"spark.bellows.memory", "spark.bellows.internal.takenFromHeap", "spark.sql.fuse"})
  void leaveOtherKeysAlone(String key) {
    assertThat(UnknownSettings.warning(key)).isEmpty();
  }

  @Test
  void areLoggedOnceAfterASet() {
    StringWriter log = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("text").setTarget(log).build();
    Logger logger = (Logger) LogManager.getLogger(UnknownSettings.class);
    appender.start();
    logger.addAppender(appender);
    logger.setLevel(Level.WARN);
    try {
      LocalSpark.with(
          Map.of("spark.bellows.fuze", "never"),
          () -> spark().range(3).count() + spark().range(4).count());
    } finally {
      logger.removeAppender(appender);
    }
    assertThat(log.toString()).containsOnlyOnce("Did you mean spark.bellows.fuse?");
  }
}
