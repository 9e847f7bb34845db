package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptimizerRuleTest {
  @Test
  void everyRuleOfDuckDbHasBeenDecidedOn() throws SQLException {
    try (Instance instance = new Instance(1, Optional.empty())) {
      assertThat(instance.optimizerRules())
          .as("examine each new rule, and add it to OptimizerRule")
          .containsExactlyInAnyOrderElementsOf(
              Stream.of(OptimizerRule.values()).map(OptimizerRule::duckDbName).toList());
    }
  }
}
