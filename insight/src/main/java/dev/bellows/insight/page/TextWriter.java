package dev.bellows.insight.page;

import static java.util.stream.Collectors.joining;

import dev.bellows.insight.text.Escape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes a report for a terminal. */
public final class TextWriter {
  private static final int MAX_CELL_CHARS = 100;

  private TextWriter() {}

  public static String write(List<Block> blocks) {
    return blocks.stream()
        .map(TextWriter::lines)
        .filter(lines -> !lines.isEmpty())
        .map(lines -> lines.stream().map(line -> Escape.terminal(line) + "\n").collect(joining()))
        .collect(joining("\n"));
  }

  private static List<String> lines(Block block) {
    if (block instanceof Block.Title title) {
      return List.of("== " + title.text() + " ==");
    } else if (block instanceof Block.Heading heading) {
      return List.of("-- " + heading.text() + " --");
    } else if (block instanceof Block.Paragraph paragraph) {
      return List.of(paragraph.text());
    } else if (block instanceof Block.Warning warning) {
      return List.of(warning.text());
    } else if (block instanceof Block.Figures figures) {
      return figures.figures().stream().map(it -> it.name() + ": " + it.value()).toList();
    } else if (block instanceof Block.Advice advice) {
      List<String> lines = new ArrayList<>(List.of(advice.claim()));
      advice.evidence().forEach(line -> lines.add("   " + line));
      lines.add("   Change: " + advice.change());
      return lines;
    }
    return block instanceof Block.Table table ? table(table) : List.of();
  }

  private static List<String> table(Block.Table table) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(table.columns().stream().map(Block.Column::name).toList());
    table.rows().forEach(row -> rows.addAll(unfold(row)));
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder()).toList();
    for (int column = 0; column < table.columns().size(); column++) {
      int at = column;
      boolean isLast = at == table.columns().size() - 1;
      List<String> cells =
          rows.stream().map(row -> isLast ? row.get(at) : cut(row.get(at))).toList();
      int width = cells.stream().mapToInt(String::length).max().orElseThrow();
      boolean isRight = table.columns().get(at).alignment() == Block.Alignment.RIGHT;
      for (int row = 0; row < cells.size(); row++) {
        String padding = " ".repeat(width - cells.get(row).length());
        lines.get(row).append(isRight ? padding + cells.get(row) : cells.get(row) + padding);
        lines.get(row).append("  ");
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  /** A row for each line of the tallest cell. */
  private static List<List<String>> unfold(List<String> row) {
    List<List<String>> cells = row.stream().map(cell -> cell.lines().toList()).toList();
    return IntStream.range(0, cells.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(i -> cells.stream().map(cell -> i < cell.size() ? cell.get(i) : "").toList())
        .toList();
  }

  private static String cut(String cell) {
    return cell.length() <= MAX_CELL_CHARS ? cell : cell.substring(0, MAX_CELL_CHARS - 3) + "...";
  }
}
