package dev.bellows.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Spells some lines of a table's files in odd ways, from which Spark reads the same rows. */
final class DirtyLines {
  /** For a table with a header, and with # for comments. */
  static final List<UnaryOperator<String>> CSV =
      List.of(
          line -> "# a comment, \"\n" + line,
          line -> " \t\n" + line + "\r",
          line -> line + ",\"one \"too\" many",
          line -> line.replaceFirst("^(\\d+),", "\"$1\" ,"),
          line -> line.replaceFirst("(p\\d+)", "\"$1\""));

  static final List<UnaryOperator<String>> JSON =
      List.of(
          line -> line.replace('"', '\''),
          line -> " \n" + line + "\r",
          line -> "[" + line + "]",
          line -> line + " and more",
          line -> line.replace("}", ", \"other\": [{\"id\": NaN}]}"));

  private static final int ONE_IN = 7;

  private DirtyLines() {}

  static void putInto(String folder, List<UnaryOperator<String>> spellings) {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      for (Path file : all.filter(f -> f.getFileName().toString().startsWith("part-")).toList()) {
        StringBuilder text = new StringBuilder("\ufeff");
        List<String> lines = Files.readAllLines(file);
        for (int i = 0; i < lines.size(); i++) {
          UnaryOperator<String> spelling = spellings.get(i / ONE_IN % spellings.size());
          text.append(i % ONE_IN == 1 ? spelling.apply(lines.get(i)) : lines.get(i)).append('\n');
        }
        Files.writeString(file, text);
        Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
