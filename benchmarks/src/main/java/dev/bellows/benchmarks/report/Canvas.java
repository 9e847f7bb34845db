package dev.bellows.benchmarks.report;

import java.util.Locale;

/** Shapes on white, as SVG. No text is escaped, so none may come from a user. */
final class Canvas {
  private final StringBuilder shapes = new StringBuilder();

  void rectangle(double x, double y, double width, double height, String color) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
            x,
            y,
            width,
            height,
            color));
  }

  void text(double x, double y, String anchor, int size, String text) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-size=\"%d\" fill=\"#222\">%s</text>\n",
            x,
            y,
            anchor,
            size,
            text));
  }

  String toSvg(int width, int height, String title) {
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" \
        viewBox="0 0 %1$d %2$d" font-family="sans-serif" role="img">
        <title>%3$s</title>
        <rect width="%1$d" height="%2$d" fill="#ffffff"/>
        %4$s</svg>
        """,
        width,
        height,
        title,
        shapes);
  }
}
