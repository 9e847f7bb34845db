package dev.bellows.conformance.differential;

import dev.bellows.conformance.Resources;
import dev.bellows.translate.AggregateTable;
import dev.bellows.translate.FunctionTable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of typed SQL templates. operators.txt explains their form. */
record Templates(Map<Kind, List<String>> byResult) {
  private static final Pattern OPTIONS = Pattern.compile("\\{([^{}]*;[^{}]*)}");
  private static final Pattern OPERAND = Pattern.compile("\\$([A-Za-z]+)(\\d?)");

  static Templates read(String file) {
    return of(Resources.lines(Templates.class, file));
  }

  /** The signatures of the functions that have a fast form. */
  static Templates ofEntries() {
    return of(
        FunctionTable.entries().stream().flatMap(entry -> entry.signatures().stream()).toList());
  }

  static Templates ofAggregates() {
    return of(
        AggregateTable.entries().stream().flatMap(entry -> entry.signatures().stream()).toList());
  }

  boolean gives(Kind result) {
    return byResult.containsKey(result);
  }

  static Templates of(List<String> lines) {
    Map<Kind, List<String>> byResult = new EnumMap<>(Kind.class);
    for (String line : lines) {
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
    String template = choices.of(byResult.get(result));
    // Options may hold options, and the innermost are chosen first.
    while (OPTIONS.matcher(template).find()) {
      template =
          OPTIONS
              .matcher(template)
              .replaceAll(
                  options -> Matcher.quoteReplacement(choices.of(options.group(1).split(";", -1))));
    }
    Kind ordered = Kind.draw(choices, Kind.ORDERED);
    Map<String, String> numbered = new HashMap<>();
    return OPERAND
        .matcher(template)
        .replaceAll(
            slot -> {
              if (Texts.isKind(slot.group(1))) {
                return Matcher.quoteReplacement(
                    Texts.draw(slot.group(1), choices.branch(), operand));
              }
              Kind kind =
                  switch (slot.group(1)) {
                    case "T" -> result;
                    case "X" -> ordered;
                    default -> Kind.draw(choices, kinds(slot.group(1)));
                  };
              String drawn = operand.apply(kind, choices.branch());
              return Matcher.quoteReplacement(
                  slot.group(2).isEmpty()
                      ? drawn
                      : numbered.computeIfAbsent(slot.group(), first -> drawn));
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
