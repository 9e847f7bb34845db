package dev.bellows.conformance.sqltests;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One file of the suite.
 *
 * @param settings what its folder and its --SET lines ask for
 * @param dimensions for each --CONFIG_DIM, the settings to choose from
 */
record Script(
    String name,
    Map<String, String> settings,
    List<List<Map<String, String>>> dimensions,
    List<String> statements) {
  private static final String DELIMITER = "--QUERY-DELIMITER";

  static Script read(String name, Function<String, List<String>> files) {
    List<String> lines = files.apply(name);
    Map<String, String> settings = settingsOfFolder(name);
    Map<String, List<Map<String, String>>> dimensions = new TreeMap<>();
    List<String> code = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ", 2);
      if (line.startsWith("--SET ")) {
        settings.putAll(pairs(words[1]));
      } else if (line.startsWith("--CONFIG_DIM")) {
        dimensions.computeIfAbsent(words[0], key -> new ArrayList<>()).add(pairs(words[1]));
      } else if (line.startsWith("--IMPORT ")) {
        code.addAll(files.apply(words[1].strip()));
      }
    }
    code.addAll(lines);
    return new Script(name, settings, List.copyOf(dimensions.values()), statements(code));
  }

  /** The statements take the combinations in turn, so that the file need run only once. */
  Map<String, String> combination(int turn) {
    Map<String, String> chosen = new HashMap<>();
    int rest = turn;
    for (List<Map<String, String>> dimension : dimensions) {
      chosen.putAll(dimension.get(rest % dimension.size()));
      rest /= dimension.size();
    }
    return chosen;
  }

  private static Map<String, String> settingsOfFolder(String name) {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.session.timeZone", "America/Los_Angeles");
    settings.put("spark.sql.shuffle.partitions", "2");
    settings.put("spark.sql.timeType.enabled", "true");
    settings.put("spark.sql.geospatial.enabled", "true");
    settings.put("spark.sql.ansi.enabled", String.valueOf(!name.startsWith("nonansi/")));
    if (name.contains("postgreSQL/")) {
      settings.put("spark.sql.legacy.interval.enabled", "true");
    } else if (name.startsWith("timestampNTZ/")) {
      settings.put("spark.sql.timestampType", "TIMESTAMP_NTZ");
    }
    return settings;
  }

  private static Map<String, String> pairs(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0].strip(), pair -> pair[1].strip()));
  }

  private static List<String> statements(List<String> lines) {
    String code =
        lines.stream()
            .filter(line -> line.strip().startsWith(DELIMITER) || !line.strip().startsWith("--"))
            .collect(Collectors.joining("\n"));
    // Every second part lies between a pair of delimiters, and is one statement.
    String[] parts = code.split(DELIMITER + "-(START|END)", -1);
    List<String> statements = new ArrayList<>();
    for (int i = 0; i < parts.length; i++) {
      (i % 2 == 1
              ? Stream.of(parts[i].replaceFirst(";\\s*\\z", ""))
              : Arrays.stream(parts[i].split("(?<!\\\\);", -1)))
          .map(statement -> statement.strip().replaceAll("(?m)^--.*", "").strip())
          .filter(statement -> !statement.isEmpty())
          .forEach(statements::add);
    }
    return statements;
  }
}
