package dev.bellows.insight.report;

import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.Svg;
import dev.bellows.insight.scaling.Scaling;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** Run time and cost against the number of executors, whose axis is logarithmic. */
final class ScalingChart {
  private static final int LEFT = 70;
  private static final int RIGHT = 110;
  private static final int TOP = 30;
  private static final int BOTTOM = 190;
  private static final int TICKS = 4;

  private final Scaling scaling;
  private final Svg svg = new Svg("Run time and cost against the number of executors", BOTTOM + 36);

  private ScalingChart(Scaling scaling) {
    this.scaling = scaling;
  }

  static Block of(Scaling scaling) {
    ScalingChart chart = new ScalingChart(scaling);
    chart.drawAxes();
    chart.drawCurve(
        Scaling.Size::coreHours, hours -> Units.decimal(hours) + " core-h", Svg.Ink.ACCENT);
    chart.drawCurve(
        size -> (double) size.millis(), millis -> Units.time(Math.round(millis)), Svg.Ink.MAIN);
    return new Block.Chart(chart.svg);
  }

  private void drawAxes() {
    svg.legend(
        LEFT,
        List.of(
            Map.entry(Svg.Ink.MAIN, "run time (left)"),
            Map.entry(Svg.Ink.ACCENT, "cost (right)"),
            Map.entry(Svg.Ink.PALE, "recommended")));
    svg.box(
        new Svg.Point(x(scaling.recommended()) - 7, TOP - 6),
        14,
        BOTTOM - TOP + 6,
        Svg.Ink.PALE,
        "recommended");
    for (int tick = 0; tick <= TICKS; tick++) {
      double y = y((double) tick / TICKS);
      svg.line(List.of(new Svg.Point(LEFT, y), new Svg.Point(Svg.WIDTH - RIGHT, y)), Svg.Ink.GRID);
    }
    for (Scaling.Size size : scaling.sizes()) {
      svg.text(
          new Svg.Point(x(size), BOTTOM + 15), Svg.Anchor.MIDDLE, Units.count(size.executors()));
    }
    svg.text(new Svg.Point(Svg.WIDTH / 2.0, BOTTOM + 31), Svg.Anchor.MIDDLE, "executors");
  }

  private void drawCurve(
      ToDoubleFunction<Scaling.Size> value, DoubleFunction<String> text, Svg.Ink ink) {
    double most = scaling.sizes().stream().mapToDouble(value).reduce(Double.MIN_NORMAL, Math::max);
    List<Svg.Point> points = new ArrayList<>();
    for (Scaling.Size size : scaling.sizes()) {
      Svg.Point point = new Svg.Point(x(size), y(value.applyAsDouble(size) / most));
      points.add(point);
      svg.dot(point, 3, ink, text.apply(value.applyAsDouble(size)));
    }
    svg.line(points, ink);
    boolean isLeft = ink == Svg.Ink.MAIN;
    for (int tick = 0; tick <= TICKS; tick++) {
      double share = (double) tick / TICKS;
      svg.text(
          new Svg.Point(isLeft ? LEFT - 10 : Svg.WIDTH - RIGHT + 10, y(share) + 4),
          isLeft ? Svg.Anchor.END : Svg.Anchor.START,
          text.apply(share * most));
    }
  }

  private double x(Scaling.Size size) {
    int largest = scaling.sizes().get(scaling.sizes().size() - 1).executors();
    return LEFT + Math.log(size.executors()) / Math.log(largest) * (Svg.WIDTH - LEFT - RIGHT);
  }

  private static double y(double share) {
    return BOTTOM - share * (BOTTOM - TOP);
  }
}
