package dev.bellows.insight.qualify;

import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Action;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Span;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.qualify.Qualification.QuerySaving;
import dev.bellows.insight.qualify.Qualification.Remainder;
import dev.bellows.insight.qualify.Qualification.Saving;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Shares out each stage's time among its operators, and shortens that of the native ones. */
public final class Qualifier {
  private static final int MAX_REMAINDERS = 20;
  private static final int MAX_QUERIES = 200;
  private static final double WORTHWHILE_SHARE = 0.1;

  /** A task that is off the CPU for more of its time than this waits for something. */
  private static final double USUAL_WAIT_SHARE = 0.3;

  /** A short stage also gives way to the JVM's compiler, which works on its code meanwhile. */
  private static final double USUAL_WAIT_SHARE_IF_SHORT = 0.6;

  private static final long SHORT_STAGE_MILLIS = 60_000;

  /** Spark describes a batch of a streaming query so. */
  private static final Pattern STREAMING = Pattern.compile("runId = \\S+ batch = ");

  private final Application application;
  private final Support support;
  private final Calibration calibration;
  private final Map<Bound, Double> millisByBound = new EnumMap<>(Bound.class);
  private final Map<String, Double> millisByReason = new HashMap<>();
  private long unfinishedMillis;

  private Qualifier(Application application, Support support, Calibration calibration) {
    this.application = application;
    this.support = support;
    this.calibration = calibration;
  }

  public static Qualification qualify(Application application, Support support) {
    return qualify(application, support, Calibration.of(application.cluster()), MAX_QUERIES);
  }

  /** For the check of a calibration, which needs every query. */
  public static Qualification qualify(
      Application application, Support support, Calibration calibration, int mostQueries) {
    return new Qualifier(application, support, calibration).qualify(mostQueries);
  }

  private Qualification qualify(int mostQueries) {
    boolean hasBellows = application.queries().stream().anyMatch(it -> it.nativeRun().isPresent());
    List<QuerySaving> queries = new ArrayList<>();
    count(Bound.DRIVER, Optional.empty(), (double) application.driver().aloneMillis());
    for (Action action : hasBellows ? List.<Action>of() : Action.of(application)) {
      if (action.queries().isEmpty()) {
        action.stages().forEach(this::countRddCode);
      } else if (STREAMING.matcher(action.name()).find()) {
        Optional<String> reason = Optional.of("Streaming queries");
        action.stages().forEach(it -> count(Bound.UNSUPPORTED, reason, (double) it.wallMillis()));
      } else {
        long id = action.queries().get(0).id();
        queries.add(new QuerySaving(id, action.name(), action.span().millis(), saving(action)));
      }
    }
    Saving saving = queries.stream().map(QuerySaving::saving).reduce(Saving.NONE, Saving::plus);
    Bound bound =
        hasBellows
            ? Bound.SQL
            : Collections.max(millisByBound.entrySet(), Map.Entry.comparingByValue()).getKey();
    return new Qualification(
        application.identity(),
        saving,
        (double) application.cluster().coreMillis() / Math.max(1, application.millis()),
        bound,
        hasBellows ? "It already runs with Bellows." : verdict(bound, saving),
        millisByReason.entrySet().stream()
            .map(entry -> new Remainder(entry.getKey(), Math.round(entry.getValue())))
            .sorted(
                Comparator.comparingLong(Remainder::millis)
                    .reversed()
                    .thenComparing(Remainder::reason))
            .limit(MAX_REMAINDERS)
            .toList(),
        queries.stream()
            .sorted(Comparator.comparingLong(QuerySaving::millis).reversed())
            .limit(mostQueries)
            .toList());
  }

  private String verdict(Bound bound, Saving saving) {
    if (unfinishedMillis > millisByBound.getOrDefault(bound, 0.0)) {
      return "Its log is partial: %s of its time is in stages that have not ended."
          .formatted(Units.percent(unfinishedMillis, application.millis()));
    }
    String share =
        Units.percent(Math.round(millisByBound.getOrDefault(bound, 0.0)), application.millis());
    if (saving.expected() <= WORTHWHILE_SHARE * application.millis()) {
      return "It is bound by %s (%s of its time), and will not gain."
          .formatted(bound.title(), share);
    }
    String gain = "It would save about " + Units.percent(saving.expected(), application.millis());
    return bound == Bound.SQL
        ? gain + " of its time."
        : gain + ", but %s of its time goes to %s.".formatted(share, bound.title());
  }

  private void countRddCode(Stage stage) {
    boolean isPython = stage.kind() == Stage.Kind.PYTHON;
    count(
        isPython ? Bound.PYTHON : Bound.RDD,
        Optional.of(isPython ? "Python code on RDDs" : "RDD code"),
        (double) stage.wallMillis());
  }

  private Saving saving(Action query) {
    double inStages = 0;
    double saved = 0;
    double reading = 0;
    for (StageShare stage : StageShare.of(query.stages())) {
      inStages += stage.millis();
      double inStage = saved(stage);
      saved += inStage;
      reading += Math.min(inStage, readingMillis(stage));
    }
    if (saved == 0) {
      return Saving.NONE;
    }
    long covered = Span.covered(query.stages().stream().map(Stage::span));
    // Queries that run together share the driver's time as they do their stages'.
    double between = Math.max(0, query.span().millis() - covered) * inStages / Math.max(1, covered);
    double nativeShare = saved / (inStages * (1 - calibration.operators()));
    saved += between * nativeShare * (1 - calibration.driver()) - reading;
    double remaining = nativeShare * (inStages + between) - saved;
    // In a query that is partly native, the share of each operator is only a guess.
    double guessed = saved * (1 - nativeShare) * (1 - 1 / Calibration.SPREAD);
    return new Saving(
        Math.round(Math.max(0, saved - guessed - remaining * (Calibration.SPREAD - 1))),
        Math.round(saved),
        Math.round(saved + guessed + remaining * (1 - 1 / Calibration.SPREAD)));
  }

  private double saved(StageShare share) {
    Stage stage = share.stage();
    List<Placement> placements = Placement.ofStage(stage.operators(), support, calibration);
    double weights = placements.stream().mapToDouble(Placement::weight).sum();
    if (stage.kind() == Stage.Kind.PYTHON) {
      countRddCode(stage);
      return 0;
    } else if (stage.status() == Stage.Status.RUNNING) {
      // Only its end tells its operators.
      unfinishedMillis += Math.round(share.millis());
      return 0;
    } else if (weights == 0) {
      count(
          Bound.UNSUPPORTED, Optional.of("Stages that run no operator of a plan"), share.millis());
      return 0;
    }
    // The JVM also waits while Python works.
    boolean runsPython = placements.stream().anyMatch(it -> it.bound() == Bound.PYTHON);
    double waiting = waitShare(stage.work()) * share.millis();
    count(
        runsPython ? Bound.PYTHON : Bound.IO,
        Optional.of(runsPython ? "Waiting for Python" : "Waiting for storage or the network"),
        waiting);
    double saved = 0;
    for (Placement placement : placements) {
      double millis = (share.millis() - waiting) * placement.weight() / weights;
      boolean callsSpark = placement.bound() == Bound.SQL && placement.reason().isPresent();
      count(callsSpark ? Bound.UNSUPPORTED : placement.bound(), placement.reason(), millis);
      saved += millis * (1 - placement.remains());
    }
    return saved;
  }

  private double readingMillis(StageShare share) {
    Stage stage = share.stage();
    boolean scansNatively =
        stage.operators().stream()
            .anyMatch(it -> Placement.isSource(it) && support.operators().contains(it.name()));
    return scansNatively
        ? share.ofTasks(stage.work().inputRecords() * calibration.nanosPerRow() / 1e6)
        : 0;
  }

  private static double waitShare(Work work) {
    if (work.cpuNanos() == 0) {
      return 0;
    }
    double offCpu = 1 - (work.cpuNanos() / 1e6 + work.gcMillis()) / Math.max(1, work.runMillis());
    double usual =
        work.runMillis() < SHORT_STAGE_MILLIS ? USUAL_WAIT_SHARE_IF_SHORT : USUAL_WAIT_SHARE;
    return Math.max(0, offCpu - usual) / (1 - usual);
  }

  private void count(Bound bound, Optional<String> reason, double millis) {
    millisByBound.merge(bound, millis, Double::sum);
    if (millis > 0) {
      reason.ifPresent(text -> millisByReason.merge(text, millis, Double::sum));
    }
  }
}
