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
 * @param aggregates the aggregate functions that it computes
 * @param functions the other functions that it calls
 */
public record Operator(String name, List<String> aggregates, List<String> functions) {
  private static final Pattern NAME = Pattern.compile("^(?:Scan |Execute )?\\w{1,80}");
  private static final Pattern ICEBERG = Pattern.compile("IcebergScan\\(|\\[filters=");
  private static final Pattern PHASE = Pattern.compile("^(partial|merge|finalmerge)_");
  private static final String AGGREGATES = "functions=[";
  private static final int MAX_CALLS = 32;
  private static final int MAX_NAME_CHARS = 80;

  static Operator of(PlanNode node) {
    String name = nameOf(node);
    String text = node.text();
    if (name.equals("BatchScan") && ICEBERG.matcher(text).find()) {
      return new Operator("BatchScan iceberg", List.of(), List.of());
    } else if (name.contains("Scan")) {
      return new Operator(name, List.of(), List.of());
    }
    Set<String> aggregates = new TreeSet<>();
    Set<String> functions = new TreeSet<>();
    if (name.endsWith("Aggregate") && text.contains(AGGREGATES)) {
      calls(text, text.indexOf(AGGREGATES), aggregates, functions);
    } else if (name.equals("Project") || name.equals("Filter")) {
      calls(text, 0, functions, functions);
    }
    return new Operator(name, List.copyOf(aggregates), List.copyOf(functions));
  }

  static String nameOf(PlanNode node) {
    Matcher name = NAME.matcher(node.name());
    return name.find() ? name.group().intern() : "";
  }

  /**
   * Finds each word before parentheses that hold a column. A type holds none, and nor does the name
   * of a column such as {@code sum(x)#3}.
   */
  private static void calls(String text, int from, Set<String> outer, Set<String> inner) {
    record Open(int word, int parenthesis) {}
    Deque<Open> open = new ArrayDeque<>();
    int word = from;
    int lastColumn = -1;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '#' && at + 1 < text.length() && Character.isDigit(text.charAt(at + 1))) {
        lastColumn = at;
      } else if (c == '(') {
        open.push(new Open(Math.max(word, at - MAX_NAME_CHARS), at));
      } else if (c == ')' && !open.isEmpty()) {
        Open call = open.pop();
        String name = text.substring(call.word(), call.parenthesis());
        Set<String> found = open.isEmpty() ? outer : inner;
        boolean isCall =
            !name.isEmpty() && lastColumn > call.parenthesis() && !text.startsWith("#", at + 1);
        if (isCall && found.size() < MAX_CALLS) {
          found.add(PHASE.matcher(name).replaceFirst("").toLowerCase(Locale.ROOT).intern());
        }
      }
      if (!Character.isLetterOrDigit(c) && c != '_') {
        word = at + 1;
      }
    }
  }
}
