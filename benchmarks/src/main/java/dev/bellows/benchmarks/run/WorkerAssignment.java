package dev.bellows.benchmarks.run;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bellows.benchmarks.rules.Workload;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.List;

/** The work of one {@link Worker} JVM. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
sealed interface WorkerAssignment {
  default Contender engine() {
    return Contender.SPARK;
  }

  Resources resources();

  /** Writes the tables that are missing, and loads the storage. */
  record Generate(Resources resources, List<SuiteData> dataSets) implements WorkerAssignment {}

  record RunQueries(Contender engine, Resources resources, Suite suite, List<Step> steps)
      implements WorkerAssignment {}

  /** Finds the rows from which a query's LIMIT may choose. */
  record RunUncut(Resources resources, Step step) implements WorkerAssignment {}

  record CompareRules(Resources resources, SuiteData data, List<Workload> workloads)
      implements WorkerAssignment {
    @Override
    public Contender engine() {
      return Contender.BELLOWS_UNFUSED;
    }
  }

  record Step(SuiteData data, Query query) {
    /** Its name in Spark's event log. */
    String description() {
      return query.name() + " at scale " + data.scale();
    }
  }
}
