package dev.bellows.insight.report;

import static dev.bellows.insight.page.Block.Column.number;
import static dev.bellows.insight.page.Block.Column.text;

import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.page.Bars;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.Svg;
import dev.bellows.insight.text.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tables and the chart of stages and of their unusual tasks. */
final class StageTables {
  private static final int MAX_TASKS = 10;
  private static final int MAX_BARS = 10;

  private StageTables() {}

  static List<Stage> longest(Application application, int count) {
    return application.stages().stream()
        .sorted(Comparator.comparingLong(stage -> -stage.span().millis()))
        .limit(count)
        .sorted(Comparator.comparingInt(Stage::id))
        .toList();
  }

  static Block.Table stages(List<Stage> stages) {
    return new Block.Table(
        List.of(
            number("Stage"),
            text("Status"),
            number("Tasks"),
            number("Executors"),
            number("Duration"),
            number("Mean task"),
            number("Read"),
            number("Spilled"),
            text("Name")),
        stages.stream()
            .map(
                stage ->
                    List.of(
                        stage.label(),
                        status(stage),
                        Units.count(stage.endedTasks()),
                        Units.count(stage.executors()),
                        Units.time(stage.span().millis()),
                        Units.time(stage.meanTaskMillis()),
                        Units.size(stage.work().inputBytes() + stage.work().shuffleReadBytes()),
                        Units.size(stage.work().spilledBytes()),
                        stage.name()))
            .toList());
  }

  static String status(Stage stage) {
    return stage.status().name().toLowerCase(Locale.ROOT);
  }

  static Block taskTime(Application application) {
    return Bars.chart(
        "Where the tasks of the busiest stages spent their time",
        List.of(
            Map.entry(Svg.Ink.MAIN, "task time on the CPU"),
            Map.entry(Svg.Ink.ACCENT, "GC"),
            Map.entry(Svg.Ink.PALE, "other: I/O, Python, native threads, scheduling")),
        application.stages().stream()
            .sorted(Comparator.comparingLong(stage -> -stage.work().taskMillis()))
            .limit(MAX_BARS)
            .map(StageTables::bar)
            .toList());
  }

  private static Bars.Bar bar(Stage stage) {
    Work work = stage.work();
    long cpu = Math.min(work.taskMillis(), work.cpuNanos() / 1_000_000);
    long gc = Math.min(work.taskMillis() - cpu, work.gcMillis());
    return new Bars.Bar(
        stage.label() + ": " + stage.name(), List.of(cpu, gc, work.taskMillis() - cpu - gc));
  }

  static Block.Table skewedTasks(Application application) {
    return new Block.Table(
        List.of(
            number("Stage"),
            number("Task"),
            text("Executor"),
            number("Duration"),
            number("Median"),
            number("Input records"),
            number("Shuffle records")),
        application.stages().stream()
            .flatMap(stage -> stage.succeeded().skewed().stream().map(it -> Map.entry(stage, it)))
            .sorted(Comparator.comparingLong(entry -> -entry.getValue().millis()))
            .limit(MAX_TASKS)
            .map(entry -> skewedTask(entry.getKey(), entry.getValue()))
            .toList());
  }

  private static List<String> skewedTask(Stage stage, Task task) {
    return List.of(
        stage.label(),
        String.valueOf(task.id()),
        task.executor(),
        Units.time(task.millis()),
        Units.time(stage.succeeded().medianMillis()),
        Units.count(task.work().inputRecords()),
        Units.count(task.work().shuffleReadRecords()));
  }

  static Block.Table failedTasks(Application application) {
    return new Block.Table(
        List.of(
            number("Tasks"),
            number("First stage"),
            number("First task"),
            text("Executor"),
            text("Reason")),
        application.failures().stream()
            .limit(MAX_TASKS)
            .map(
                failure ->
                    List.of(
                        Units.count(failure.tasks()),
                        String.valueOf(failure.firstStage()),
                        String.valueOf(failure.firstTask()),
                        failure.executor(),
                        failure.reason()))
            .toList());
  }
}
