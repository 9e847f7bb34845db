package dev.bellows.insight.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bellows.insight.text.Escape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Writes a report as HTML that runs no script and loads nothing. */
public final class HtmlWriter {
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>%s</title></head>
      <body style="font: 14px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 24px auto; padding: 0 16px">
      %s</body></html>
      """;

  private HtmlWriter() {}

  public static String page(String title, List<Block> blocks) {
    return PAGE.formatted(Escape.html(title), fragment(blocks));
  }

  /** For a page of someone else's. Its styles apply only to itself. */
  public static String fragment(List<Block> blocks) {
    return blocks.stream()
        .map(HtmlWriter::html)
        .collect(
            joining("\n", "<style>" + style() + "</style><div class=\"bellows\">\n", "</div>\n"));
  }

  private static String html(Block block) {
    if (block instanceof Block.Title title) {
      return element("h1", title.text());
    } else if (block instanceof Block.Heading heading) {
      return element("h2", heading.text());
    } else if (block instanceof Block.Paragraph paragraph) {
      return element("p", paragraph.text());
    } else if (block instanceof Block.Warning warning) {
      return "<p class=\"warning\">" + Escape.html(warning.text()) + "</p>";
    } else if (block instanceof Block.Figures figures) {
      return figures.figures().stream()
          .map(it -> "<div>" + element("dt", it.name()) + element("dd", it.value()) + "</div>")
          .collect(joining("", "<dl>", "</dl>"));
    } else if (block instanceof Block.Advice advice) {
      return "<section>%s<ul>%s</ul><p><b>Change:</b> %s</p></section>"
          .formatted(
              element("h3", advice.claim()),
              advice.evidence().stream().map(line -> element("li", line)).collect(joining()),
              Escape.html(advice.change()));
    } else if (block instanceof Block.Appendix appendix) {
      return "<details>"
          + element("summary", appendix.name())
          + table(appendix.table())
          + "</details>";
    }
    return block instanceof Block.Chart chart
        ? chart.picture().markup()
        : table((Block.Table) block);
  }

  private static String table(Block.Table table) {
    List<String> names = table.columns().stream().map(Block.Column::name).toList();
    return "<table><thead>%s</thead><tbody>%s</tbody></table>"
        .formatted(
            row(table, "th", names),
            table.rows().stream().map(cells -> row(table, "td", cells)).collect(joining()));
  }

  private static String row(Block.Table table, String tag, List<String> cells) {
    StringBuilder row = new StringBuilder("<tr>");
    for (int i = 0; i < cells.size(); i++) {
      boolean isRight = table.columns().get(i).alignment() == Block.Alignment.RIGHT;
      row.append("<" + tag + (isRight ? " class=\"number\">" : ">"))
          .append(cells.get(i).lines().map(line -> element("div", line)).collect(joining()))
          .append("</" + tag + ">");
    }
    return row.append("</tr>\n").toString();
  }

  private static String element(String tag, String text) {
    return "<" + tag + ">" + Escape.html(text) + "</" + tag + ">";
  }

  private static String style() {
    try (InputStream in = HtmlWriter.class.getResourceAsStream("report.css")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
