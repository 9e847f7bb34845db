package dev.bellows.ui;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.PlanNode;
import dev.bellows.insight.event.StageFacts;
import dev.bellows.interop.Scala;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEnvironmentUpdate;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.storage.RDDInfo;
import scala.Option;
import scala.Tuple2;

/** Takes from Spark's events what a reader of its log would find there. */
public final class SparkEvents {
  private SparkEvents() {}

  public static Optional<Event> convert(SparkListenerEvent event) {
    if (event instanceof SparkListenerTaskEnd task) {
      return Optional.of(SparkTasks.ended(task));
    } else if (event instanceof SparkListenerStageSubmitted stage) {
      return Optional.of(new Event.StageSubmitted(facts(stage.stageInfo(), Map.of())));
    } else if (event instanceof SparkListenerStageCompleted stage) {
      return Optional.of(
          new Event.StageCompleted(facts(stage.stageInfo(), metrics(stage.stageInfo()))));
    } else if (event instanceof SparkListenerJobStart job) {
      return Optional.of(started(job));
    } else if (event instanceof SparkListenerJobEnd job) {
      Optional<String> failure =
          job.jobResult() instanceof JobFailed failed
              ? Optional.of(String.valueOf(failed.exception().getMessage()))
              : Optional.empty();
      return Optional.of(new Event.JobEnded(job.jobId(), failure, job.time()));
    }
    return ofQuery(event).or(() -> ofApplication(event));
  }

  private static Optional<Event> ofQuery(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart query) {
      return Optional.of(
          new Event.QueryStarted(
              query.executionId(),
              number(query.rootExecutionId()).orElse(query.executionId()),
              String.valueOf(query.description()),
              plan(query.sparkPlanInfo()),
              query.physicalPlanDescription(),
              query.time()));
    } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
      return Optional.of(
          new Event.QueryReplanned(
              update.executionId(),
              plan(update.sparkPlanInfo()),
              update.physicalPlanDescription()));
    } else if (event instanceof SparkListenerDriverAccumUpdates update) {
      Map<Long, Long> metrics = new HashMap<>();
      for (Tuple2<Object, Object> pair : Scala.list(update.accumUpdates())) {
        metrics.put(((Number) pair._1()).longValue(), ((Number) pair._2()).longValue());
      }
      return Optional.of(new Event.QueryMeasured(update.executionId(), metrics));
    }
    return event instanceof SparkListenerSQLExecutionEnd end
        ? Optional.of(new Event.QueryEnded(end.executionId(), end.time()))
        : Optional.empty();
  }

  private static Optional<Event> ofApplication(SparkListenerEvent event) {
    if (event instanceof SparkListenerExecutorAdded added) {
      return Optional.of(
          new Event.ExecutorAdded(
              added.executorId(), added.executorInfo().totalCores(), added.time()));
    } else if (event instanceof SparkListenerExecutorRemoved removed) {
      return Optional.of(new Event.ExecutorRemoved(removed.executorId(), removed.time()));
    } else if (event instanceof SparkListenerEnvironmentUpdate update) {
      Map<String, String> settings = new HashMap<>();
      Scala.list(update.environmentDetails().apply("Spark Properties"))
          .forEach(pair -> settings.put(pair._1(), pair._2()));
      return Optional.of(new Event.Configured(settings));
    } else if (event instanceof SparkListenerApplicationStart start) {
      String id = Scala.optional(start.appId()).orElse("");
      return Optional.of(new Event.ApplicationStarted(id, start.appName(), start.time()));
    }
    return event instanceof SparkListenerApplicationEnd end
        ? Optional.of(new Event.ApplicationEnded(end.time()))
        : Optional.empty();
  }

  private static Event started(SparkListenerJobStart job) {
    List<StageInfo> stages =
        Scala.list(job.stageInfos()).stream()
            .sorted(Comparator.comparingInt(StageInfo::stageId))
            .toList();
    Properties properties = Objects.requireNonNullElseGet(job.properties(), Properties::new);
    String queryId = properties.getProperty("spark.sql.execution.id");
    return new Event.JobStarted(
        job.jobId(),
        properties.getProperty(
            "spark.job.description", stages.isEmpty() ? "" : stages.get(stages.size() - 1).name()),
        stages.stream().map(StageInfo::stageId).toList(),
        queryId == null ? Event.NONE : Long.parseLong(queryId),
        job.time());
  }

  private static StageFacts facts(StageInfo stage, Map<Long, Long> metrics) {
    return new StageFacts(
        stage.stageId(),
        stage.attemptNumber(),
        stage.name(),
        stage.numTasks(),
        number(stage.submissionTime()).orElse(Event.NONE),
        number(stage.completionTime()).orElse(Event.NONE),
        Scala.optional(stage.failureReason()),
        Scala.list(stage.rddInfos()).stream().map(RDDInfo::name).toList(),
        metrics);
  }

  /** The History Server gives the values of SQL metrics as text. */
  private static Map<Long, Long> metrics(StageInfo stage) {
    Map<Long, Long> metrics = new HashMap<>();
    for (AccumulableInfo metric : Scala.list(stage.accumulables().values())) {
      Object value = Scala.optional(metric.value()).orElse("");
      metrics.put(
          metric.id(),
          value instanceof Number number
              ? number.longValue()
              : value instanceof String text ? NumberUtils.toLong(text) : 0);
    }
    return metrics;
  }

  private static PlanNode plan(SparkPlanInfo node) {
    return new PlanNode(
        node.nodeName(),
        node.simpleString(),
        Scala.list(node.metrics()).stream()
            .map(metric -> new PlanNode.Metric(metric.name(), metric.accumulatorId()))
            .toList(),
        Scala.list(node.children()).stream().map(SparkEvents::plan).toList());
  }

  private static Optional<Long> number(Option<Object> option) {
    return Scala.optional(option).map(value -> ((Number) value).longValue());
  }
}
