package dev.bellows.insight.page;

import java.util.List;

/** A part of a report. Its strings are plain text, which each writer escapes. */
public sealed interface Block {
  record Title(String text) implements Block {}

  record Heading(String text) implements Block {}

  record Paragraph(String text) implements Block {}

  record Warning(String text) implements Block {}

  /** The few figures that a reader looks for first. */
  record Figures(List<Figure> figures) implements Block {}

  record Figure(String name, String value) {}

  /** A claim, what supports it, and what to do. */
  record Advice(String claim, List<String> evidence, String change) implements Block {}

  /** A cell may have several lines. */
  record Table(List<Column> columns, List<List<String>> rows) implements Block {}

  record Column(String name, Alignment alignment) {
    public static Column text(String name) {
      return new Column(name, Alignment.LEFT);
    }

    public static Column number(String name) {
      return new Column(name, Alignment.RIGHT);
    }
  }

  enum Alignment {
    LEFT,
    RIGHT
  }

  /** Only in HTML, and closed until the reader opens it. */
  record Appendix(String name, Table table) implements Block {}

  /** Only in HTML. */
  record Chart(Svg picture) implements Block {}
}
