package dev.bellows.insight.report;

import static dev.bellows.insight.page.Block.Column.number;
import static dev.bellows.insight.page.Block.Column.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.compare.Comparison;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.page.Bars;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.Svg;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The report on two runs of a job. */
public final class ComparisonReport {
  private static final int CHANGES_SHOWN = 30;
  private static final int BARS = 10;

  private ComparisonReport() {}

  public static List<Block> blocks(Comparison comparison) {
    Application before = comparison.before();
    Application after = comparison.after();
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Title(after.identity().title() + " against " + before.identity().title()));
    Stream.of(before, after).forEach(run -> Profile.partial(run.identity()).ifPresent(blocks::add));
    blocks.add(
        new Block.Figures(
            List.of(
                figure("Total time", comparison, run -> Units.time(run.millis())),
                figure("Driver alone", comparison, run -> Units.time(run.driver().aloneMillis())),
                figure("Task time", comparison, run -> Units.time(run.work().taskMillis())),
                figure("Input", comparison, run -> Units.size(run.work().inputBytes())),
                figure(
                    "Executors", comparison, run -> Units.count(run.cluster().peakExecutors())))));
    blocks.add(new Block.Heading("Changes in time, the worst regression first"));
    blocks.addAll(changes(comparison.changes()));
    blocks.add(new Block.Heading("New findings"));
    blocks.addAll(Profile.findings(after, comparison.newFindings()));
    Profile.addIfAny(
        blocks,
        "Changed settings",
        new Block.Table(
            List.of(text("Setting"), text("Before"), text("After")),
            comparison.settings().stream()
                .map(it -> List.of(it.key(), it.before(), it.after()))
                .toList()));
    return blocks;
  }

  public static JsonNode json(Comparison comparison) {
    ObjectNode json = Json.object();
    json.set(
        "changes",
        Json.array(
            comparison.changes(),
            change ->
                Json.object()
                    .put("name", change.name())
                    .put("beforeMillis", change.beforeMillis())
                    .put("afterMillis", change.afterMillis())
                    .set("causes", Json.texts(change.causes()))));
    json.set("newFindings", Json.array(comparison.newFindings(), ProfileJson::finding));
    return json.set(
        "settings",
        Json.array(
            comparison.settings(),
            it ->
                Json.object()
                    .put("key", it.key())
                    .put("before", it.before())
                    .put("after", it.after())));
  }

  private static Block.Figure figure(
      String name, Comparison comparison, Function<Application, String> value) {
    return new Block.Figure(
        name, value.apply(comparison.before()) + " to " + value.apply(comparison.after()));
  }

  private static List<Block> changes(List<Comparison.Change> changes) {
    if (changes.isEmpty()) {
      return List.of(new Block.Paragraph("None."));
    }
    return List.of(
        Bars.chart(
            "Time lost and gained",
            List.of(
                Map.entry(Svg.Ink.PALE, "in both runs"),
                Map.entry(Svg.Ink.BAD, "lost"),
                Map.entry(Svg.Ink.MAIN, "gained")),
            changes.stream().limit(BARS).map(ComparisonReport::bar).toList()),
        new Block.Table(
            List.of(
                text("Query or job"), number("Before"), number("After"), text("What else changed")),
            changes.stream()
                .limit(CHANGES_SHOWN)
                .map(
                    change ->
                        List.of(
                            change.name(),
                            Units.time(change.beforeMillis()),
                            Units.time(change.afterMillis()),
                            String.join("\n", change.causes())))
                .toList()));
  }

  private static Bars.Bar bar(Comparison.Change change) {
    long both = Math.min(change.beforeMillis(), change.afterMillis());
    return new Bars.Bar(
        change.name(), List.of(both, change.afterMillis() - both, change.beforeMillis() - both));
  }
}
