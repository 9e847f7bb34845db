package dev.bellows.functions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lines of a test file up to a blank one: directives, and the expressions of one query.
 * docs/contributing.md lists the directives.
 */
record Block(String name, Map<String, List<String>> directives, List<String> expressions) {
  private static final Pattern DIRECTIVE =
      Pattern.compile("-- (ansi|zones|where|set|from|since|expect): (.*)");

  static List<Block> read(Path file) {
    List<String> lines;
    try {
      lines = Files.readAllLines(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Block> blocks = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      if (i == 0 || lines.get(i - 1).isBlank()) {
        blocks.add(
            new Block(file.getFileName() + ":" + (i + 1), new HashMap<>(), new ArrayList<>()));
      }
      blocks.get(blocks.size() - 1).add(lines.get(i));
    }
    return blocks.stream().filter(block -> !block.expressions.isEmpty()).toList();
  }

  Optional<String> directive(String key) {
    return directives.getOrDefault(key, List.of()).stream().findFirst();
  }

  /** Those of each run. */
  List<Map<String, String>> settings() {
    List<Map<String, String>> runs = new ArrayList<>();
    for (String ansi : directive("ansi").map(List::of).orElse(List.of("on", "off"))) {
      if (!List.of("on", "off").contains(ansi)) {
        throw new IllegalArgumentException(name + ": ansi must be on or off");
      }
      for (String zone : directive("zones").orElse("America/Los_Angeles").split(", *", -1)) {
        Map<String, String> settings = new HashMap<>();
        settings.put("spark.sql.ansi.enabled", String.valueOf(ansi.equals("on")));
        settings.put("spark.sql.session.timeZone", zone);
        for (String setting : directives.getOrDefault("set", List.of())) {
          String[] parts = setting.split("=", 2);
          settings.put(parts[0], parts[1]);
        }
        runs.add(settings);
      }
    }
    return runs;
  }

  private void add(String line) {
    Matcher directive = DIRECTIVE.matcher(line);
    if (directive.matches()) {
      directives
          .computeIfAbsent(directive.group(1), key -> new ArrayList<>())
          .add(directive.group(2).strip());
    } else if (!line.isBlank() && !line.startsWith("--")) {
      expressions.add(line);
    }
  }
}
