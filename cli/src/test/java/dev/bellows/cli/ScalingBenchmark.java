package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.scaling.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Measures the simulation and the live policy on real executors. It runs only when named. */
class ScalingBenchmark {
  @TempDir Path folder;

  @Test
  void simulationOfSql() throws IOException, InterruptedException {
    simulate(ClusterJobs.Job.SQL);
  }

  @Test
  void simulationOfTasksThatWait() throws IOException, InterruptedException {
    simulate(ClusterJobs.Job.WAITS);
  }

  private void simulate(ClusterJobs.Job job) throws IOException, InterruptedException {
    Application one = ClusterJobs.run(folder, job, 1, Map.of());
    Application two = ClusterJobs.run(folder, job, 2, Map.of());
    assertThat(List.of(one, two))
        .extracting(run -> run.cluster().peakExecutors())
        .containsExactly(1, 2);
    for (Application logged : List.of(one, two)) {
      for (Application real : List.of(one, two)) {
        int executors = real.cluster().peakExecutors();
        System.out.printf(
            "From the log of %d, %d executors take %d ms. They took %d ms, with %d ms in tasks.%n",
            logged.cluster().peakExecutors(),
            executors,
            new Simulation(logged).millis(executors),
            real.millis(),
            real.work().taskMillis());
      }
    }
  }

  @Test
  void livePolicyAgainstSparks() throws IOException, InterruptedException {
    Map<String, String> sparks =
        Map.of(
            "spark.dynamicAllocation.enabled", "true",
            "spark.dynamicAllocation.minExecutors", "1",
            "spark.dynamicAllocation.maxExecutors", "4");
    for (Map<String, String> policy : List.of(sparks, ClusterJobs.bellowsPolicy(1, 4))) {
      Application run = ClusterJobs.run(folder, ClusterJobs.Job.BURSTS, 4, policy);
      assertThat(run.counts().unsuccessfulTasks()).isZero();
      System.out.printf(
          "%s: %d ms, %d executor-seconds, up to %d executors%n",
          policy.equals(sparks) ? "Spark" : "Bellows",
          run.millis(),
          run.cluster().coreMillis() / 1000,
          run.cluster().peakExecutors());
    }
  }
}
