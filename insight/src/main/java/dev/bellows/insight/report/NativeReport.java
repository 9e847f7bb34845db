package dev.bellows.insight.report;

import static dev.bellows.insight.page.Block.Column.number;
import static dev.bellows.insight.page.Block.Column.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.NativeRun;
import dev.bellows.insight.model.Query;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.text.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What Bellows did in each query, for its tab and for the profile of a log. */
public final class NativeReport {
  private static final int QUERIES_IN_PROFILE = 15;

  /** One query. It is plain enough for Spark to keep in the store of its UI. */
  public record Row(long id, String description, long millis, NativeRun run) {
    public static Optional<Row> of(Query query) {
      return query
          .nativeRun()
          .map(run -> new Row(query.id(), query.description(), query.span().millis(), run));
    }
  }

  private NativeReport() {}

  public static List<Block> tab(List<Row> rows) {
    return rows.isEmpty()
        ? List.of(new Block.Paragraph("No query has ended yet."))
        : List.of(figures(rows), table(rows));
  }

  /** Nothing for an application without Bellows. */
  public static List<Block> blocks(Application application) {
    List<Row> rows = rows(application);
    return rows.isEmpty()
        ? List.of()
        : List.of(
            new Block.Heading("Bellows, and the longest queries"),
            figures(rows),
            table(
                rows.stream()
                    .sorted(Comparator.comparingLong(Row::millis).reversed())
                    .limit(QUERIES_IN_PROFILE)
                    .toList()));
  }

  static JsonNode json(Application application) {
    return Json.array(rows(application), NativeReport::json);
  }

  private static JsonNode json(Row row) {
    NativeRun run = row.run();
    ObjectNode json =
        Json.object()
            .put("id", row.id())
            .put("name", row.description())
            .put("durationMillis", row.millis())
            .put("nativeShare", run.share())
            .put("fragments", run.fragments())
            .put("replays", run.replays())
            .put("conversionsToRows", run.toRows())
            .put("conversionsToColumns", run.toColumns());
    json.set("staysOnSpark", Json.texts(run.fallbacks()));
    json.set("callsSpark", Json.texts(run.callbacks()));
    return json.set("optimizer", Json.texts(run.rules()));
  }

  /** A command that ran no task, such as SET, has nothing to tell. */
  private static List<Row> rows(Application application) {
    return application.queries().stream()
        .flatMap(query -> Row.of(query).stream())
        .filter(NativeReport::ranTasks)
        .toList();
  }

  public static boolean ranTasks(Row row) {
    return row.run().runMillis() > 0;
  }

  private static Block figures(List<Row> rows) {
    List<NativeRun> runs = rows.stream().map(Row::run).toList();
    List<NativeRun> whollyNative =
        runs.stream()
            .filter(run -> run.fragments() > 0 && run.replays() == 0 && run.fallbacks().isEmpty())
            .toList();
    long fullyNative = whollyNative.stream().filter(run -> run.callbacks().isEmpty()).count();
    return new Block.Figures(
        List.of(
            new Block.Figure("Fully native queries", fullyNative + " of " + runs.size()),
            new Block.Figure(
                "Native, with calls to Spark's code",
                Units.count(whollyNative.size() - fullyNative)),
            new Block.Figure(
                "Task time in the engine",
                Units.percent(
                    runs.stream()
                        .mapToLong(run -> Math.min(run.engineMillis(), run.runMillis()))
                        .sum(),
                    runs.stream().mapToLong(NativeRun::runMillis).sum())),
            new Block.Figure(
                "Time in Spark's functions",
                Units.time(runs.stream().mapToLong(NativeRun::callbackMillis).sum())),
            new Block.Figure(
                "Replays", Units.count(runs.stream().mapToLong(NativeRun::replays).sum()))));
  }

  private static Block table(List<Row> rows) {
    return new Block.Table(
        List.of(
            number("Query"),
            text("Description"),
            number("Duration"),
            number("Native share"),
            number("Fragments"),
            number("Replays"),
            number("To rows"),
            number("To columns"),
            text("Fallbacks and optimizer rules")),
        rows.stream().map(NativeReport::cells).toList());
  }

  private static List<String> cells(Row row) {
    NativeRun run = row.run();
    return List.of(
        String.valueOf(row.id()),
        row.description(),
        Units.time(row.millis()),
        Units.percent(run.share()),
        Units.count(run.fragments()),
        Units.count(run.replays()),
        Units.count(run.toRows()),
        Units.count(run.toColumns()),
        Stream.of(
                run.fallbacks().stream().map(reason -> "Stays on Spark: " + reason),
                run.callbacks().stream().map(reason -> "Calls Spark's code: " + reason),
                run.rules().stream().map(rule -> "Optimizer: " + rule))
            .flatMap(lines -> lines)
            .collect(joining("\n")));
  }
}
