package dev.bellows.insight.report;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Job;
import dev.bellows.insight.model.Span;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.model.Timeline;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.Svg;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Jobs, stages and the use of the slots, along one axis of time. */
final class TimelineChart {
  private static final int LEFT = 70;
  private static final int RIGHT = 30;
  private static final int TOP = 24;
  private static final int ROW = 14;
  private static final int MAX_LANES = 10;
  private static final int MAX_BOXES = 1500;
  private static final int AREA_HEIGHT = 100;
  private static final int TICKS = 5;

  private record Box(Span span, Svg.Ink ink, String tip) {}

  private final Application application;
  private final Svg svg;

  private TimelineChart(Application application, int height) {
    this.application = application;
    svg = new Svg("Timeline of jobs, stages and busy slots", height);
  }

  static Block of(Application application) {
    List<List<Box>> jobs = lanes(application.jobs().stream().map(TimelineChart::box));
    List<List<Box>> stages = lanes(application.stages().stream().map(TimelineChart::box));
    int stagesTop = TOP + ROW * jobs.size() + 8;
    int bottom = stagesTop + ROW * stages.size() + 12 + AREA_HEIGHT;
    TimelineChart chart = new TimelineChart(application, bottom + 20);
    chart.drawAxis(bottom);
    chart.drawLanes("Jobs", jobs, TOP);
    chart.drawLanes("Stages", stages, stagesTop);
    chart.drawSlots(bottom);
    return new Block.Chart(chart.svg);
  }

  private static Box box(Job job) {
    return new Box(
        job.span(),
        job.hasFailed() ? Svg.Ink.BAD : Svg.Ink.MAIN,
        "Job %d: %s, %s".formatted(job.id(), job.name(), Units.time(job.span().millis())));
  }

  private static Box box(Stage stage) {
    Svg.Ink ink = stage.succeeded().skewed().isEmpty() ? Svg.Ink.MAIN : Svg.Ink.ACCENT;
    return new Box(
        stage.span(),
        stage.failedTasks() > 0 ? Svg.Ink.BAD : ink,
        "Stage %s: %s, %s"
            .formatted(stage.label(), stage.name(), Units.time(stage.span().millis())));
  }

  /** Puts each of the longest boxes in the first lane that is free. */
  private static List<List<Box>> lanes(Stream<Box> boxes) {
    List<List<Box>> lanes = Stream.<List<Box>>generate(ArrayList::new).limit(MAX_LANES).toList();
    boxes
        .sorted(Comparator.comparingLong(box -> -box.span().millis()))
        .limit(MAX_BOXES)
        .sorted(Comparator.comparingLong(box -> box.span().start()))
        .forEachOrdered(
            box ->
                lanes.stream()
                    .filter(
                        lane ->
                            lane.isEmpty()
                                || lane.get(lane.size() - 1).span().end() <= box.span().start())
                    .findFirst()
                    .orElse(lanes.get(MAX_LANES - 1))
                    .add(box));
    return lanes.subList(0, (int) Math.max(1, lanes.stream().filter(it -> !it.isEmpty()).count()));
  }

  private void drawAxis(int bottom) {
    svg.legend(
        LEFT,
        List.of(
            Map.entry(Svg.Ink.MAIN, "running"),
            Map.entry(Svg.Ink.ACCENT, "skewed"),
            Map.entry(Svg.Ink.BAD, "with failures"),
            Map.entry(Svg.Ink.PALE, "idle slots")));
    for (int tick = 0; tick <= TICKS; tick++) {
      long millis = application.millis() * tick / TICKS;
      svg.line(List.of(at(millis, TOP - 4), at(millis, bottom + 4)), Svg.Ink.GRID);
      svg.text(at(millis, bottom + 16), Svg.Anchor.MIDDLE, Units.time(millis));
    }
  }

  private void drawLanes(String name, List<List<Box>> lanes, int top) {
    svg.text(new Svg.Point(LEFT - 8, top + 10), Svg.Anchor.END, name);
    long start = application.span().start();
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (Box box : lanes.get(lane)) {
        Svg.Point corner = at(box.span().start() - start, top + lane * ROW);
        double width = at(box.span().end() - start, 0).x() - corner.x();
        svg.box(corner, Math.max(0.8, width - 0.5), ROW - 3, box.ink(), box.tip());
      }
    }
  }

  private void drawSlots(int bottom) {
    double most =
        application.timeline().stream()
            .mapToDouble(point -> point.slots() > 0 ? point.slots() : point.busy())
            .reduce(1, Math::max);
    svg.area(steps(point -> bottom - AREA_HEIGHT * point.slots() / most, bottom), Svg.Ink.PALE);
    svg.area(
        steps(point -> bottom - AREA_HEIGHT * Math.min(1, point.busy() / most), bottom),
        Svg.Ink.MAIN);
    svg.text(
        new Svg.Point(LEFT - 8, bottom - AREA_HEIGHT + 9),
        Svg.Anchor.END,
        Units.count(Math.round(most), "slot"));
    svg.text(new Svg.Point(LEFT - 8, bottom), Svg.Anchor.END, "0");
  }

  private List<Svg.Point> steps(ToDoubleFunction<Timeline.Point> y, int bottom) {
    List<Svg.Point> outline = new ArrayList<>(List.of(at(0, bottom)));
    long from = 0;
    for (Timeline.Point point : application.timeline()) {
      outline.add(at(from, y.applyAsDouble(point)));
      from = point.endMillis();
      outline.add(at(from, y.applyAsDouble(point)));
    }
    outline.add(at(from, bottom));
    return outline;
  }

  private Svg.Point at(long millis, double y) {
    double share = (double) millis / Math.max(1, application.millis());
    return new Svg.Point(LEFT + share * (Svg.WIDTH - LEFT - RIGHT), y);
  }
}
