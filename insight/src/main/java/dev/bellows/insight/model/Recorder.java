package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.StageFacts;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the model from events, in memory that does not grow with their number. It takes events
 * that are missing or repeated, as Spark's are when its queue overflows. Not for several threads.
 */
public final class Recorder implements Consumer<Event> {
  /**
   * How many stages, jobs and queries are kept, each.
   *
   * @param running of those that have not ended, which hold more
   */
  public record Limits(int kept, int running) {
    public static final Limits LIVE = new Limits(1000, 500);
    public static final Limits LOG = new Limits(50_000, 2000);
  }

  private record StageKey(int id, int attempt) {}

  private final Clock clock = new Clock();
  private final Failures failures = new Failures();
  private final SplittableRandom random = new SplittableRandom(0);
  private final Map<String, String> settings = new TreeMap<>();
  private final Set<StageRecorder> runningStages = new HashSet<>();
  private final Limits limits;
  private final Consumer<Query> onQueryEnd;
  private final Retained<StageKey, StageRecorder> stages;
  private final Jobs jobs;
  private final Retained<Long, QueryRecorder> runningQueries;
  private final Retained<Long, Query> queries;
  private Event.@Nullable ApplicationStarted started;
  private String sparkVersion = "";
  private boolean ended;
  private boolean dropped;
  private Work work = Work.NONE;
  private long queryCount;
  private long jobCount;
  private long completedStages;
  private long endedTasks;
  private long unsuccessfulTasks;

  public Recorder(Limits limits, Consumer<Query> onQueryEnd) {
    this.limits = limits;
    this.onQueryEnd = onQueryEnd;
    stages = new Retained<>(limits.kept(), StageRecorder::worth, this::drop);
    jobs = new Jobs(limits, clock, () -> dropped = true);
    runningQueries = new Retained<>(limits.running(), query -> 0, this::finish);
    queries =
        new Retained<>(limits.kept(), query -> query.span().millis(), query -> dropped = true);
  }

  @Override
  public void accept(Event event) {
    if (event instanceof Event.TaskEnded task) {
      add(task);
    } else if (event instanceof Event.StageSubmitted submitted) {
      StageFacts facts = submitted.stage();
      stage(facts.id(), facts.attempt(), facts.submitted()).describe(facts);
    } else if (event instanceof Event.StageCompleted completed) {
      complete(completed.stage());
    } else if (event instanceof Event.JobStarted job) {
      jobCount++;
      jobs.start(job, runningQueries.get(job.queryId()).map(QueryRecorder::description));
    } else if (event instanceof Event.JobEnded job) {
      jobs.end(job);
      runningStages.stream().filter(this::hasOutlivedItsJob).toList().forEach(this::stop);
    } else if (event instanceof Event.QueryStarted query) {
      queryCount++;
      clock.advanceTo(query.time());
      runningQueries.put(query.id(), new QueryRecorder(query, clock.read().time()));
    } else if (event instanceof Event.QueryReplanned update) {
      runningQueries
          .get(update.id())
          .ifPresent(it -> it.replan(update.plan(), update.explanation()));
    } else if (event instanceof Event.QueryMeasured update) {
      runningQueries.get(update.id()).ifPresent(it -> it.measure(update.metrics()));
    } else if (event instanceof Event.QueryEnded query) {
      clock.advanceTo(query.time());
      jobs.endThoseOf(
          query.id(), job -> runningStages.stream().noneMatch(stage -> stage.jobId() == job));
      runningQueries.remove(query.id()).ifPresent(this::finish);
    } else {
      acceptOfApplication(event);
    }
  }

  private void acceptOfApplication(Event event) {
    if (event instanceof Event.ExecutorAdded executor) {
      clock.advanceTo(executor.time());
      clock.addExecutor(executor.id(), executor.cores());
    } else if (event instanceof Event.ExecutorRemoved executor) {
      clock.advanceTo(executor.time());
      clock.removeExecutor(executor.id());
    } else if (event instanceof Event.Configured configured) {
      settings.clear();
      configured
          .settings()
          .forEach((key, value) -> settings.put(key, SettingValues.shown(key, value)));
      String cpus = settings.getOrDefault("spark.task.cpus", "1").strip();
      clock.setCoresPerTask(cpus.matches("\\d{1,6}") ? Integer.parseInt(cpus) : 1);
    } else if (event instanceof Event.LogStarted log) {
      sparkVersion = Secrets.excerptOfName(log.sparkVersion());
    } else if (event instanceof Event.ApplicationStarted application) {
      started = application;
      clock.startAt(application.time());
    } else if (event instanceof Event.ApplicationEnded application) {
      ended = true;
      clock.advanceTo(application.time());
    }
  }

  private void add(Event.TaskEnded event) {
    Task task = event.task();
    Outcome.Kind outcome = event.outcome().kind();
    StageRecorder stage = stage(event.stageId(), event.stageAttempt(), task.launched());
    stage.add(task, outcome, random);
    endedTasks++;
    unsuccessfulTasks += outcome == Outcome.Kind.SUCCEEDED ? 0 : 1;
    if (outcome == Outcome.Kind.FAILED || outcome == Outcome.Kind.RESUBMITTED) {
      failures.add(event);
    }
    if (outcome != Outcome.Kind.RESUBMITTED) {
      work = work.plus(task.work());
      clock.advanceTo(task.finished());
      clock.addTask(task, stage.isFused() ? clock.slotsPerExecutor() : 1);
    }
  }

  private StageRecorder stage(int id, int attempt, long submitted) {
    StageKey key = new StageKey(id, attempt);
    return stages
        .get(key)
        .orElseGet(
            () -> {
              clock.advanceTo(submitted);
              clock.addStages(1);
              StageRecorder stage = new StageRecorder(id, attempt, jobs.running(id), clock.read());
              runningStages.add(stage);
              stages.put(key, stage);
              return stage;
            });
  }

  private void complete(StageFacts facts) {
    completedStages++;
    StageRecorder stage = stage(facts.id(), facts.attempt(), facts.submitted());
    clock.advanceTo(facts.completed());
    if (!stage.isComplete()) {
      stop(stage);
      stage.complete(facts, clock.read());
      runningQueries
          .get(jobs.queryOf(stage.jobId()))
          .ifPresent(query -> query.ran(stage, facts.metrics()));
    }
  }

  private void drop(StageRecorder stage) {
    dropped = true;
    stop(stage);
  }

  /** Then its own end was lost. A log that lacks its start may lack the job's start too. */
  private boolean hasOutlivedItsJob(StageRecorder stage) {
    return (started != null || stage.jobId() != Event.NONE) && !jobs.need(stage.id());
  }

  private void stop(StageRecorder stage) {
    if (runningStages.remove(stage)) {
      clock.addStages(-1);
      stage.stop(clock.read());
    }
  }

  private void finish(QueryRecorder running) {
    Query query = running.finish(clock.read().time());
    queries.put(query.id(), query);
    onQueryEnd.accept(query);
  }

  /**
   * The application up to the last event.
   *
   * @param gaps what the source of the events knows to be missing
   */
  public Application snapshot(String log, List<String> gaps) {
    Clock.Reading now = clock.read();
    List<Query> allQueries =
        Stream.concat(queries.values(), runningQueries.values().map(it -> it.finish(now.time())))
            .sorted(Comparator.comparingLong(Query::id))
            .toList();
    return new Application(
        started == null ? "" : Secrets.excerptOfName(started.id()),
        started == null ? "" : Secrets.excerpt(started.name()),
        sparkVersion,
        Secrets.hideInName(log),
        Stream.concat(gaps.stream().map(Secrets::excerptOfName), ownGaps().stream()).toList(),
        clock.span(),
        new Application.Counts(
            queryCount, jobCount, completedStages, endedTasks, unsuccessfulTasks),
        work,
        clock.driver(),
        clock.cluster(),
        new TreeMap<>(settings),
        allQueries,
        jobs.snapshot(),
        stages.values().map(stage -> stage.snapshot(now)).toList(),
        failures.commonestFirst(),
        clock.timeline());
  }

  private List<String> ownGaps() {
    List<String> gaps = new ArrayList<>();
    if (started == null) {
      gaps.add("the application's start is missing");
    }
    if (!ended) {
      gaps.add("the application's end is missing: it still runs, or its log is cut off");
    }
    if (jobs.haveLostEnds()
        || stages
            .values()
            .anyMatch(stage -> !stage.isComplete() && !runningStages.contains(stage))) {
      gaps.add("the ends of some stages or jobs are missing");
    }
    if (dropped) {
      gaps.add(
          "beyond " + limits.kept() + " stages, jobs or queries, the shortest are only counted");
    }
    return gaps;
  }
}
