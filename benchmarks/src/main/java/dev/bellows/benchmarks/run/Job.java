package dev.bellows.benchmarks.run;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bellows.benchmarks.tpch.TpchData;
import java.util.List;

/** The work of one {@link Worker} JVM. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
sealed interface Job {
  Engine engine();

  Resources resources();

  /** Writes the tables that are missing. */
  record Generate(Resources resources, List<TpchData> dataSets) implements Job {
    @Override
    public Engine engine() {
      return Engine.SPARK;
    }
  }

  record RunQueries(Engine engine, Resources resources, List<Step> steps) implements Job {}

  record Step(TpchData data, String sql) {}
}
