package dev.bellows.insight.page;

import dev.bellows.insight.text.Units;
import java.util.List;
import java.util.Map;

/** A chart of labelled bars, each of stacked times. */
public final class Bars {
  private static final int LEFT = 330;
  private static final int RIGHT = 70;
  private static final int TOP = 22;
  private static final int ROW = 20;
  private static final int LABEL_CHARS = 50;

  /** It has one time for each entry of the legend. */
  public record Bar(String label, List<Long> millis) {
    long total() {
      return millis.stream().mapToLong(Long::longValue).sum();
    }
  }

  private Bars() {}

  public static Block chart(
      String description, List<Map.Entry<Svg.Ink, String>> legend, List<Bar> bars) {
    Svg svg = new Svg(description, TOP + ROW * bars.size());
    svg.legend(LEFT, legend);
    double longest = (double) Math.max(1, bars.stream().mapToLong(Bar::total).max().orElse(0));
    double y = TOP;
    for (Bar bar : bars) {
      String label = bar.label();
      svg.text(
          new Svg.Point(LEFT - 8, y + 11),
          Svg.Anchor.END,
          label.length() <= LABEL_CHARS ? label : label.substring(0, LABEL_CHARS - 3) + "...");
      double x = LEFT;
      for (int i = 0; i < legend.size(); i++) {
        long millis = Math.max(0, bar.millis().get(i));
        double width = millis / longest * (Svg.WIDTH - LEFT - RIGHT);
        String tip = legend.get(i).getValue() + ": " + Units.time(millis);
        svg.box(new Svg.Point(x, y), width, ROW - 6, legend.get(i).getKey(), tip);
        x += width;
      }
      svg.text(new Svg.Point(x + 6, y + 11), Svg.Anchor.START, Units.time(bar.total()));
      y += ROW;
    }
    return new Block.Chart(svg);
  }
}
