package dev.bellows.benchmarks.report;

import com.google.common.math.IntMath;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.EngineResult;
import dev.bellows.benchmarks.run.QueryResult;
import dev.bellows.benchmarks.suite.Query;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** The result as bars: each engine's total, which doubles as the legend, and then each query. */
final class SvgChart {
  private static final int WIDTH = 960;
  private static final int MARGIN = 24;
  private static final int TOTALS_TOP = 76;
  private static final int TOTALS_LEFT = 170;
  private static final int TOTALS_WIDTH = 560;
  private static final int TOTAL_HEIGHT = 28;
  private static final int QUERIES_LEFT = 60;
  private static final int QUERIES_HEIGHT = 240;
  private static final int PANEL_HEIGHT = QUERIES_HEIGHT + 44;

  /** With more in one panel, their names would overlap. */
  private static final int QUERIES_PER_PANEL = 26;

  private final BenchmarkResult result;
  private final Canvas canvas = new Canvas();

  private SvgChart(BenchmarkResult result) {
    this.result = result;
  }

  static String render(BenchmarkResult result) {
    return new SvgChart(result).draw();
  }

  private String draw() {
    int queriesTop = TOTALS_TOP + TOTAL_HEIGHT * result.engines().size() + 56;
    int panels =
        IntMath.divide(
            result.benchmark().queries().size(), QUERIES_PER_PANEL, RoundingMode.CEILING);
    int height = queriesTop + panels * PANEL_HEIGHT;
    canvas.text(MARGIN, 34, "start", 18, Figures.title(result.benchmark()));
    canvas.text(MARGIN, TOTALS_TOP - 14, "start", 14, "Total seconds (shorter is faster)");
    drawTotals();
    canvas.text(
        MARGIN,
        queriesTop - 20,
        "start",
        14,
        "Seconds for each " + result.benchmark().suite().queryNoun());
    for (int panel = 0; panel < panels; panel++) {
      drawQueries(panel * QUERIES_PER_PANEL, queriesTop + panel * PANEL_HEIGHT + QUERIES_HEIGHT);
    }
    return canvas.toSvg(WIDTH, height, Figures.title(result.benchmark()));
  }

  private void drawTotals() {
    double longest =
        result.engines().stream().flatMapToDouble(e -> e.totalSeconds().stream()).max().orElse(1);
    int y = TOTALS_TOP;
    for (EngineResult engine : result.engines()) {
      double width = Math.max(2, engine.totalSeconds().orElse(0) / longest * TOTALS_WIDTH);
      canvas.text(TOTALS_LEFT - 10, y + 15, "end", 13, engine.engine().toString());
      canvas.rectangle(TOTALS_LEFT, y, width, TOTAL_HEIGHT - 7, color(engine.engine()));
      canvas.text(TOTALS_LEFT + width + 8, y + 15, "start", 13, totalLabel(engine));
      y += TOTAL_HEIGHT;
    }
  }

  private String totalLabel(EngineResult engine) {
    if (engine.totalSeconds().isEmpty()) {
      return "did not finish";
    }
    String seconds = Figures.seconds(engine.totalSeconds().getAsDouble()) + " s";
    OptionalDouble speedUp = result.speedUp(engine);
    return speedUp.isEmpty() || engine.engine() == Contender.SPARK
        ? seconds
        : seconds + ", " + Figures.ratio(speedUp.getAsDouble()) + " over Spark";
  }

  private void drawQueries(int first, int baseline) {
    double longest =
        result.engines().stream()
            .flatMap(engine -> engine.finished().stream())
            .mapToDouble(QueryResult.Finished::seconds)
            .max()
            .orElse(1);
    double step = gridStep(longest);
    int lines = (int) Math.ceil(longest / step);
    double pixelsPerSecond = QUERIES_HEIGHT / (lines * step);
    double width = WIDTH - MARGIN - QUERIES_LEFT;
    for (int line = 0; line <= lines; line++) {
      double y = baseline - line * step * pixelsPerSecond;
      BigDecimal seconds = BigDecimal.valueOf(step).multiply(BigDecimal.valueOf(line));
      canvas.rectangle(QUERIES_LEFT, y, width, 1, "#e2e2e2");
      canvas.text(QUERIES_LEFT - 8, y + 4, "end", 12, seconds.stripTrailingZeros().toPlainString());
    }

    List<Query> queries = result.benchmark().queries();
    double slot = width / Math.min(queries.size(), QUERIES_PER_PANEL);
    double bar = Math.min(28, slot * 0.82 / result.engines().size());
    for (int i = first; i < Math.min(queries.size(), first + QUERIES_PER_PANEL); i++) {
      double middle = QUERIES_LEFT + slot * (i - first + 0.5);
      canvas.text(middle, baseline + 18, "middle", 12, queries.get(i).name());
      double x = middle - bar * result.engines().size() / 2;
      for (EngineResult engine : result.engines()) {
        if (engine.queries().get(i) instanceof QueryResult.Finished finished) {
          double height = finished.seconds() * pixelsPerSecond;
          canvas.rectangle(x, baseline - height, bar, height, color(engine.engine()));
        }
        x += bar;
      }
    }
  }

  /** A round step that gives at most six grid lines. */
  private static double gridStep(double longest) {
    double power = Math.pow(10, Math.floor(Math.log10(longest / 6)));
    return DoubleStream.of(1, 2, 5)
        .map(factor -> factor * power)
        .filter(step -> longest / step <= 6)
        .findFirst()
        .orElse(10 * power);
  }

  private static String color(Contender engine) {
    return switch (engine) {
      case SPARK -> "#8c8c8c";
      case COMET -> "#f0b35a";
      case COMET_TUNED -> "#d9730d";
      case DUCKDB -> "#3a9e77";
      case BELLOWS -> "#14427a";
      case BELLOWS_ONE_SETTING -> "#3f83cf";
      case BELLOWS_UNFUSED -> "#9cc4ee";
    };
  }
}
