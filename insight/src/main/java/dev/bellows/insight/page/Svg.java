package dev.bellows.insight.page;

import static java.util.stream.Collectors.joining;

import dev.bellows.insight.text.Escape;
import dev.bellows.insight.text.Units;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A picture under construction. It escapes all text, and takes its colours from the page. */
public final class Svg {
  public static final int WIDTH = 1000;

  /** The classes of the style sheet. */
  public enum Ink {
    MAIN,
    PALE,
    BAD,
    ACCENT,
    GRID
  }

  public enum Anchor {
    START,
    MIDDLE,
    END
  }

  public record Point(double x, double y) {}

  private final StringBuilder shapes = new StringBuilder();
  private final String description;
  private final int height;

  public Svg(String description, int height) {
    this.description = description;
    this.height = height;
  }

  /** The tip shows when the pointer rests on the box. */
  public void box(Point corner, double width, double boxHeight, Ink ink, String tip) {
    shapes.append(
        Units.format(
            "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"><title>%s</title></rect>",
            name(ink), corner.x(), corner.y(), width, boxHeight, Escape.html(tip)));
  }

  public void dot(Point centre, double radius, Ink ink, String tip) {
    shapes.append(
        Units.format(
            "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"><title>%s</title></circle>",
            name(ink), centre.x(), centre.y(), radius, Escape.html(tip)));
  }

  public void line(List<Point> points, Ink ink) {
    shape("polyline", points, ink);
  }

  public void area(List<Point> points, Ink ink) {
    shape("polygon", points, ink);
  }

  public void text(Point at, Anchor anchor, String text) {
    shapes.append(
        Units.format(
            "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>",
            at.x(), at.y(), name(anchor), Escape.html(text)));
  }

  /** Names colours along the top edge. */
  public void legend(double left, List<Map.Entry<Ink, String>> entries) {
    double x = left;
    for (Map.Entry<Ink, String> entry : entries) {
      box(new Point(x, 3), 10, 10, entry.getKey(), entry.getValue());
      text(new Point(x + 14, 12), Anchor.START, entry.getValue());
      x += 36 + 6 * entry.getValue().length();
    }
  }

  String markup() {
    return "<svg viewBox=\"0 0 %s %s\" role=\"img\" aria-label=\"%s\">%s</svg>"
        .formatted(WIDTH, height, Escape.html(description), shapes);
  }

  private void shape(String tag, List<Point> points, Ink ink) {
    String list =
        points.stream().map(it -> Units.format("%.1f,%.1f", it.x(), it.y())).collect(joining(" "));
    shapes.append("<%s class=\"%s\" points=\"%s\"/>".formatted(tag, name(ink), list));
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
