package dev.bellows.conformance.differential;

import dev.bellows.conformance.Resources;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of typed SQL templates. operators.txt explains their form. */
record Templates(Map<Kind, List<String>> byResult) {
  private static final Pattern OPTIONS = Pattern.compile("\\{([^{}]*;[^{}]*)}");
  private static final Pattern OPERAND = Pattern.compile("\\$([A-Za-z]+)");

  static Templates read(String file) {
    Map<Kind, List<String>> byResult = new EnumMap<>(Kind.class);
    for (String line : Resources.lines(Templates.class, file)) {
      String[] parts = line.split(": +", 2);
      for (String word : parts[0].split(" ", -1)) {
        for (Kind kind : kinds(word)) {
          byResult.computeIfAbsent(kind, key -> new ArrayList<>()).add(parts[1]);
        }
      }
    }
    return new Templates(byResult);
  }

  String fill(Kind result, Choices choices, BiFunction<Kind, Choices, String> operand) {
    String template =
        OPTIONS
            .matcher(choices.of(byResult.get(result)))
            .replaceAll(
                options -> Matcher.quoteReplacement(choices.of(options.group(1).split(";", -1))));
    Kind ordered = Kind.draw(choices, Kind.ORDERED);
    return OPERAND
        .matcher(template)
        .replaceAll(
            slot -> {
              Kind kind =
                  switch (slot.group(1)) {
                    case "T" -> result;
                    case "X" -> ordered;
                    default -> Kind.draw(choices, kinds(slot.group(1)));
                  };
              return Matcher.quoteReplacement(operand.apply(kind, choices.branch()));
            });
  }

  private static List<Kind> kinds(String word) {
    return switch (word) {
      case "any" -> Kind.ALL;
      case "number" -> Kind.NUMBERS;
      case "ordered" -> Kind.ORDERED;
      case "plain" -> Kind.PLAIN;
      default -> List.of(Kind.named(word));
    };
  }
}
