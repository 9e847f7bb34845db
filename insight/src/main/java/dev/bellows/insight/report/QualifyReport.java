package dev.bellows.insight.report;

import static dev.bellows.insight.page.Block.Column.number;
import static dev.bellows.insight.page.Block.Column.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.model.Identity;
import dev.bellows.insight.page.Bars;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.Svg;
import dev.bellows.insight.qualify.Qualification;
import dev.bellows.insight.text.Escape;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The ranking of applications by what Bellows would save them. */
public final class QualifyReport {
  private static final int DETAILED = 20;
  private static final int REMAINDERS_SHOWN = 5;

  private final List<Qualification> ranked;

  public QualifyReport(List<Qualification> applications) {
    ranked =
        applications.stream()
            .sorted(
                Comparator.<Qualification>comparingDouble(
                        it -> it.coreHours(it.saving().expected()))
                    .thenComparingLong(it -> it.saving().expected())
                    .reversed())
            .toList();
  }

  public List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Title("What Bellows would save"));
    blocks.add(
        Bars.chart(
            "The time of the applications that gain most",
            List.of(
                Map.entry(Svg.Ink.PALE, "remains"),
                Map.entry(Svg.Ink.ACCENT, "may be saved"),
                Map.entry(Svg.Ink.MAIN, "saved")),
            ranked.stream().limit(DETAILED).map(QualifyReport::bar).toList()));
    blocks.add(
        new Block.Table(
            List.of(
                text("Application"),
                number("Time"),
                number("Time saved"),
                number("Core-hours saved"),
                text("Verdict")),
            ranked.stream().map(QualifyReport::row).toList()));
    ranked.forEach(each -> Profile.partial(each.application()).ifPresent(blocks::add));
    for (Qualification each : ranked.subList(0, Math.min(DETAILED, ranked.size()))) {
      Profile.addIfAny(
          blocks,
          "What stays on Spark in " + each.application().title(),
          new Block.Table(
              List.of(number("Time"), text("Work")),
              each.staysOnSpark().stream()
                  .limit(REMAINDERS_SHOWN)
                  .map(it -> List.of(Units.time(it.millis()), it.reason()))
                  .toList()));
    }
    return blocks;
  }

  public List<JsonNode> json() {
    return ranked.stream().map(QualifyReport::json).toList();
  }

  public String csv() {
    return "id,name,log,partial,durationMillis,savedMillisLow,savedMillisExpected,savedMillisHigh,"
        + "savedCoreHoursLow,savedCoreHoursExpected,savedCoreHoursHigh,boundBy,staysOnSpark\n"
        + ranked.stream().map(QualifyReport::csv).collect(joining());
  }

  private static String csv(Qualification each) {
    Identity application = each.application();
    Qualification.Saving saving = each.saving();
    return Units.format(
        "%s,%s,%s,%s,%d,%d,%d,%d,%.4f,%.4f,%.4f,%s,%s\n",
        Escape.csv(application.id()),
        Escape.csv(application.name()),
        Escape.csv(application.log()),
        !application.gaps().isEmpty(),
        application.millis(),
        saving.low(),
        saving.expected(),
        saving.high(),
        each.coreHours(saving.low()),
        each.coreHours(saving.expected()),
        each.coreHours(saving.high()),
        each.boundBy().key(),
        Escape.csv(
            each.staysOnSpark().stream()
                .map(Qualification.Remainder::reason)
                .collect(joining("; "))));
  }

  private static JsonNode json(Qualification each) {
    Qualification.Saving saving = each.saving();
    ObjectNode json = Json.identity(each.application());
    json.set("savedMillis", json(saving));
    json.putObject("savedCoreHours")
        .put("low", each.coreHours(saving.low()))
        .put("expected", each.coreHours(saving.expected()))
        .put("high", each.coreHours(saving.high()));
    json.put("boundBy", each.boundBy().key()).put("verdict", each.verdict());
    json.set(
        "staysOnSpark",
        Json.array(
            each.staysOnSpark(),
            it -> Json.object().put("reason", it.reason()).put("durationMillis", it.millis())));
    return json.set(
        "queries",
        Json.array(
            each.queries(),
            query ->
                Json.object()
                    .put("id", query.id())
                    .put("name", query.name())
                    .put("durationMillis", query.millis())
                    .set("savedMillis", json(query.saving()))));
  }

  private static JsonNode json(Qualification.Saving saving) {
    return Json.object()
        .put("low", saving.low())
        .put("expected", saving.expected())
        .put("high", saving.high());
  }

  private static List<String> row(Qualification each) {
    Qualification.Saving saving = each.saving();
    return List.of(
        each.application().title(),
        Units.time(each.application().millis()),
        saving.high() == 0 ? "none" : Units.time(saving.low()) + " to " + Units.time(saving.high()),
        saving.high() == 0
            ? "none"
            : Units.decimal(each.coreHours(saving.low()))
                + " to "
                + Units.decimal(each.coreHours(saving.high())),
        each.verdict());
  }

  private static Bars.Bar bar(Qualification each) {
    Qualification.Saving saving = each.saving();
    return new Bars.Bar(
        each.application().title(),
        List.of(
            each.application().millis() - saving.high(),
            saving.high() - saving.low(),
            saving.low()));
  }
}
