package dev.bellows.insight.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import dev.bellows.insight.finding.Finding;
import dev.bellows.insight.finding.Findings;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Failure;
import dev.bellows.insight.model.Stage;
import java.time.Instant;

/** The report on one application as JSON. */
public final class ProfileJson {
  private ProfileJson() {}

  public static ObjectNode of(Application application) {
    ObjectNode json = Json.identity(application.identity());
    json.put("startTime", Instant.ofEpochMilli(application.span().start()).toString())
        .put("driverOnlyMillis", application.driver().aloneMillis())
        .put("peakExecutors", application.cluster().peakExecutors())
        .put("coresPerExecutor", application.cluster().coresPerExecutor());
    Application.Counts counts = application.counts();
    json.putObject("counts")
        .put("sqlExecutions", counts.sqlExecutions())
        .put("jobs", counts.jobs())
        .put("completedStageAttempts", counts.completedStageAttempts())
        .put("endedTasks", counts.endedTasks())
        .put("unsuccessfulTasks", counts.unsuccessfulTasks());
    json.set("findings", Json.array(Findings.of(application), ProfileJson::finding));
    json.set("stages", Json.array(application.stages(), ProfileJson::stage));
    json.set("failedTasks", Json.array(application.failures(), ProfileJson::failure));
    json.set("bellowsQueries", NativeReport.json(application));
    application.settings().forEach(json.putObject("settings")::put);
    return json;
  }

  static JsonNode finding(Finding finding) {
    ObjectNode json =
        Json.object().put("kind", finding.kind().key()).put("costMillis", finding.costMillis());
    json.set("evidence", Json.texts(finding.evidence()));
    return json.put("change", finding.change());
  }

  private static JsonNode stage(Stage stage) {
    Work work = stage.work();
    return Json.object()
        .put("id", stage.id())
        .put("attempt", stage.attempt())
        .put("name", stage.name())
        .put("status", StageTables.status(stage))
        .put("tasks", stage.endedTasks())
        .put("failedTasks", stage.failedTasks())
        .put("executors", stage.executors())
        .put("durationMillis", stage.span().millis())
        .put("meanTaskMillis", stage.meanTaskMillis())
        .put("gcMillis", work.gcMillis())
        .put("inputBytes", work.inputBytes())
        .put("shuffleReadBytes", work.shuffleReadBytes())
        .put("shuffleWriteBytes", work.shuffleWriteBytes())
        .put("diskSpillBytes", work.spilledBytes())
        .set("skewedTasks", Json.array(stage.succeeded().skewed(), ProfileJson::task));
  }

  private static JsonNode task(Task task) {
    return Json.object()
        .put("id", task.id())
        .put("executor", task.executor())
        .put("durationMillis", task.millis())
        .put("inputRecords", task.work().inputRecords())
        .put("shuffleRecords", task.work().shuffleReadRecords());
  }

  private static JsonNode failure(Failure failure) {
    return Json.object()
        .put("reason", failure.reason())
        .put("tasks", failure.tasks())
        .put("firstStage", failure.firstStage())
        .put("firstTask", failure.firstTask())
        .put("firstExecutor", failure.executor());
  }
}
