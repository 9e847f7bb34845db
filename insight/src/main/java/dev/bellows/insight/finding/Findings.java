package dev.bellows.insight.finding;

import dev.bellows.insight.model.Application;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies every rule, and keeps what is worth a change. */
public final class Findings {
  private static final long MIN_COST_MILLIS = 1000;
  private static final double MIN_SHARE = 0.05;

  private Findings() {}

  /** The costliest comes first. Failures are told however little they cost. */
  public static List<Finding> of(Application application) {
    double least = Math.max(MIN_COST_MILLIS, MIN_SHARE * application.millis());
    return Stream.of(
            DriverTime.in(application),
            Skew.in(application),
            Spill.in(application),
            GcPressure.in(application),
            Retries.in(application),
            SmallFiles.in(application),
            Partitions.tooFewIn(application),
            Partitions.tooManyIn(application),
            IdleExecutors.in(application))
        .flatMap(Optional::stream)
        .filter(found -> found.kind() == Finding.Kind.FAILURES || found.costMillis() >= least)
        .sorted(Comparator.comparingLong(Finding::costMillis).reversed())
        .toList();
  }
}
