package dev.bellows.benchmarks.ingest;

import dev.bellows.benchmarks.report.MeasuredCases;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** How fast a backlog is caught up with. */
public record BacklogStudies(long records, String heap, Consumer<String> progress) {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  public MeasuredCases sinks(List<Contender> contenders)
      throws IOException, InterruptedException, ExecutionException {
    Map<Contender, Trial> trials = new LinkedHashMap<>();
    try (Backlog backlog = new Backlog(records, heap)) {
      backlog.produce();
      for (Contender contender : contenders) {
        progress.accept("Running " + contender + ".");
        trials.put(contender, backlog.catchUp(contender, contender.name(), ""));
      }
    }
    MeasuredCases result =
        new MeasuredCases(
            "Sink",
            "Seconds",
            "Records a second per core",
            "Times the stock sink",
            "Processor seconds",
            "Peak resident MB");
    trials.forEach(
        (contender, trial) -> {
          Trial peer = trials.get(contender.peer());
          result.add(
              contender.toString(),
              trial.seconds(),
              records / trial.seconds() / CORES,
              peer == null ? Double.NaN : peer.seconds() / trial.seconds(),
              trial.processorSeconds(),
              trial.peakMegabytes());
        });
    return result;
  }

  public MeasuredCases workers() throws IOException, InterruptedException, ExecutionException {
    MeasuredCases result =
        new MeasuredCases(
            "Workers on " + CORES + " cores", "Records a second", "Files", "Peak resident MB");
    try (Backlog backlog = new Backlog(records, heap)) {
      backlog.produce();
      for (int workers : List.of(1, 2, 4)) {
        progress.accept("Running " + workers + " worker(s).");
        Trial trial =
            backlog.catchUp(
                Contender.BELLOWS_FLINK, "workers" + workers, "parallelism: " + workers + "\n");
        result.add(
            String.valueOf(workers),
            records / trial.seconds(),
            (double) trial.files(),
            trial.peakMegabytes());
      }
    }
    return result;
  }
}
