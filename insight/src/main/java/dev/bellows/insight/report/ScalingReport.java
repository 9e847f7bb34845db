package dev.bellows.insight.report;

import static dev.bellows.insight.page.Block.Column.number;
import static dev.bellows.insight.page.Block.Column.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.scaling.Goal;
import dev.bellows.insight.scaling.Scaling;
import dev.bellows.insight.scaling.Simulation;
import dev.bellows.insight.text.Units;
import java.util.List;

/** The report on an application's scaling. */
public final class ScalingReport {
  private ScalingReport() {}

  public static List<Block> blocks(Application application, Scaling scaling) {
    Scaling.Size size = scaling.recommended();
    String claim =
        "%s: %s, for about %s and %s core-hours"
            .formatted(
                purpose(scaling),
                Units.count(size.executors(), "executor"),
                Units.time(size.millis()),
                Units.decimal(size.coreHours()));
    String evidence =
        "The run had up to %s, and took %s and %s core-hours. The simulation gives it %s."
            .formatted(
                Units.count(application.cluster().peakExecutors(), "executor"),
                Units.time(application.millis()),
                Units.decimal(application.cluster().coreMillis() / 3.6e6),
                Units.time(
                    new Simulation(application).millis(application.cluster().peakExecutors())));
    String settings =
        scaling.settings().entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue())
            .collect(joining(", ", "Set ", "."));
    return List.of(
        new Block.Heading("Scaling"),
        new Block.Advice(claim, List.of(evidence), settings),
        ScalingChart.of(scaling),
        new Block.Table(
            List.of(number("Executors"), number("Time"), number("Core-hours"), text("")),
            scaling.sizes().stream()
                .map(
                    each ->
                        List.of(
                            Units.count(each.executors()),
                            Units.time(each.millis()),
                            Units.decimal(each.coreHours()),
                            each.equals(size) ? "recommended" : ""))
                .toList()));
  }

  public static JsonNode json(Scaling scaling) {
    ObjectNode json = Json.object();
    json.set("sizes", Json.array(scaling.sizes(), ScalingReport::size));
    ObjectNode recommended = size(scaling.recommended()).put("meetsGoal", scaling.meetsGoal());
    scaling.settings().forEach(recommended.putObject("settings")::put);
    return json.set("recommended", recommended);
  }

  private static ObjectNode size(Scaling.Size size) {
    return Json.object()
        .put("executors", size.executors())
        .put("durationMillis", size.millis())
        .put("coreHours", size.coreHours());
  }

  private static String purpose(Scaling scaling) {
    String goal;
    if (scaling.goal() instanceof Goal.Deadline deadline) {
      goal = "the deadline of " + Units.time(deadline.millis());
    } else if (scaling.goal() instanceof Goal.Budget budget) {
      goal = "the budget of " + Units.decimal(budget.coreHours()) + " core-hours";
    } else {
      return "Within a tenth of the shortest time";
    }
    return scaling.meetsGoal() ? "For " + goal : "No size meets " + goal + ". The closest";
  }
}
