package dev.bellows.lake.flink;

import dev.bellows.lake.Scenarios;
import dev.bellows.lake.run.Engine;

class FlinkScenariosTest extends Scenarios {
  @Override
  protected Engine engine() {
    return new FlinkEngine();
  }
}
