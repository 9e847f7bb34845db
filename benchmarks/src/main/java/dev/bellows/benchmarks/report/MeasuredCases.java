package dev.bellows.benchmarks.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** A few measures of a few cases, as a table, or as a panel of bars for each measure. */
public final class MeasuredCases {
  private static final int LABELS_WIDTH = 150;
  private static final int PANEL_WIDTH = 160;
  private static final int LONGEST_BAR = 90;
  private static final int TOP = 70;
  private static final int ROW_HEIGHT = 26;

  private final String title;
  private final List<String> measures;
  private final Map<String, double[]> cases = new LinkedHashMap<>();

  public MeasuredCases(String title, String... measures) {
    this.title = title;
    this.measures = List.of(measures);
  }

  /** One value for each measure, which is NaN where it does not apply. */
  public void add(String name, double... values) {
    cases.put(name, values);
  }

  public String toMarkdown() {
    StringBuilder table =
        new StringBuilder(
            "| %s | %s |\n|---|%s\n"
                .formatted(title, String.join(" | ", measures), "--:|".repeat(measures.size())));
    cases.forEach(
        (name, values) ->
            table.append(
                DoubleStream.of(values)
                    .mapToObj(MeasuredCases::format)
                    .collect(Collectors.joining(" | ", "| " + name + " | ", " |\n"))));
    return table.toString();
  }

  public String toSvg() {
    Canvas canvas = new Canvas();
    canvas.text(12, 26, "start", 16, title);
    int y = TOP;
    for (String name : cases.keySet()) {
      canvas.text(LABELS_WIDTH - 10, y + 14, "end", 13, name);
      y += ROW_HEIGHT;
    }
    for (int measure = 0; measure < measures.size(); measure++) {
      drawPanel(canvas, measure);
    }
    return canvas.toSvg(LABELS_WIDTH + PANEL_WIDTH * measures.size(), y + 8, title);
  }

  private void drawPanel(Canvas canvas, int measure) {
    int x = LABELS_WIDTH + PANEL_WIDTH * measure;
    canvas.text(x, TOP - 12, "start", 12, measures.get(measure));
    double[] values = cases.values().stream().mapToDouble(each -> each[measure]).toArray();
    double most = DoubleStream.of(values).filter(value -> value > 0).max().orElse(1);
    for (int row = 0; row < values.length; row++) {
      int y = TOP + ROW_HEIGHT * row;
      double width = values[row] > 0 ? Math.max(1, values[row] / most * LONGEST_BAR) : 0;
      canvas.rectangle(x, y, width, ROW_HEIGHT - 7, "#14427a");
      canvas.text(x + width + 6, y + 14, "start", 12, format(values[row]));
    }
  }

  private static String format(double value) {
    if (Double.isNaN(value)) {
      return "-";
    }
    boolean isWhole = value >= 100 || value == Math.rint(value);
    return String.format(Locale.ROOT, isWhole ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
  }
}
