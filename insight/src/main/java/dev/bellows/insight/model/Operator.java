package dev.bellows.insight.model;

import dev.bellows.insight.event.PlanNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a plan's text tells of one operator.
 *
 * @param name such as {@code HashAggregate} or {@code Scan parquet}
 * @param fileSystem the scheme of a scan's files, or nothing
 * @param aggregates the aggregate functions that it computes
 * @param functions the other functions that it calls
 */
public record Operator(
    String name, String fileSystem, List<String> aggregates, List<String> functions) {
  private static final Pattern NAME = Pattern.compile("^(?:Scan |Execute )?\\w{1,80}");
  private static final Pattern LOCATION = Pattern.compile("Location: [^\\[]{0,80}\\[(\\w{1,20}):/");
  private static final Pattern PHASE = Pattern.compile("^(partial|merge|finalmerge)_");
  private static final String AGGREGATES = "functions=[";
  private static final int MAX_CALLS = 32;

  static Operator of(PlanNode node) {
    String name = nameOf(node);
    String text = node.text();
    if (name.contains("Scan")) {
      Matcher location = LOCATION.matcher(text);
      return new Operator(name, location.find() ? location.group(1) : "", List.of(), List.of());
    }
    Set<String> aggregates = new TreeSet<>();
    Set<String> functions = new TreeSet<>();
    if (name.endsWith("Aggregate") && text.contains(AGGREGATES)) {
      calls(text, text.indexOf(AGGREGATES), aggregates, functions);
    } else if (name.equals("Project") || name.equals("Filter")) {
      calls(text, 0, functions, functions);
    }
    return new Operator(name, "", List.copyOf(aggregates), List.copyOf(functions));
  }

  static String nameOf(PlanNode node) {
    Matcher name = NAME.matcher(node.name());
    return name.find() ? name.group().intern() : "";
  }

  /** Finds each word before a parenthesis, unless it is part of a column's name or of a type. */
  private static void calls(String text, int from, Set<String> outer, Set<String> inner) {
    Deque<String> open = new ArrayDeque<>();
    int word = from;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '(') {
        open.push(text.substring(word, Math.min(at, word + 80)));
      } else if (c == ')' && !open.isEmpty()) {
        String call = PHASE.matcher(open.pop()).replaceFirst("").toLowerCase(Locale.ROOT);
        Set<String> found = open.isEmpty() ? outer : inner;
        boolean isCall = !call.isEmpty() && !text.startsWith("#", at + 1) && !isType(call);
        if (isCall && found.size() < MAX_CALLS) {
          found.add(call.intern());
        }
      }
      if (!Character.isLetterOrDigit(c) && c != '_') {
        word = at + 1;
      }
    }
  }

  private static boolean isType(String word) {
    return word.equals("decimal") || word.equals("decimaltype") || word.equals("some");
  }
}
