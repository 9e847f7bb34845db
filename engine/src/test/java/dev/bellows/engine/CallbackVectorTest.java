package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.engine.plan.ValueType;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class CallbackVectorTest {
  @Test
  void theFieldsOfElementsCountTowardTheLimitOfAResult() {
    ValueType wide = new ValueType.Struct(Collections.nCopies(100, ValueType.Simple.INT64));
    CallbackVector lists = CallbackVector.allocate(new ValueType.ListOf(wide), 1);

    assertThatThrownBy(() -> lists.addElements(0, 200_000)).hasMessageContaining("over 128 MiB");
  }
}
