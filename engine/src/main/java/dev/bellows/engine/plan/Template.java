package dev.bellows.engine.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL with holes. {@code {0}} is the first argument, {@code {all}} all of them with commas between,
 * {@code {all AND }} all of them with that text between, and {@code {type}} the result's type. An
 * aggregate also has {@code {order}}, the {@code ORDER BY} of its input if there is one, and {@code
 * {clause}}, its {@code FILTER} or {@code OVER}.
 *
 * @param texts what comes before each hole, and after the last
 */
public record Template(List<String> texts, List<String> holes) {
  private static final Pattern HOLE = Pattern.compile("\\{(\\d+|all[^}]*|type|order|clause)}");

  static Template of(String sql) {
    String closed = isOneCall(sql) ? sql : "(" + sql + ")";
    List<String> texts = new ArrayList<>();
    List<String> holes = new ArrayList<>();
    int end = 0;
    for (Matcher hole = HOLE.matcher(closed); hole.find(); end = hole.end()) {
      texts.add(closed.substring(end, hole.start()));
      holes.add(hole.group(1));
    }
    texts.add(closed.substring(end));
    return new Template(List.copyOf(texts), List.copyOf(holes));
  }

  /** A value that fails the run where a condition holds. */
  static String failIf(String condition, String message, String value) {
    return "(CASE WHEN " + condition + " THEN error('" + message + "') ELSE " + value + " END)";
  }

  /**
   * What fills a hole is never searched for holes.
   *
   * @param others gives the text of the holes that are not arguments
   */
  public String fill(List<String> arguments, UnaryOperator<String> others) {
    StringBuilder sql = new StringBuilder(texts.get(0));
    for (int i = 0; i < holes.size(); i++) {
      String hole = holes.get(i);
      if (Character.isDigit(hole.charAt(0))) {
        sql.append(arguments.get(Integer.parseInt(hole)));
      } else if (hole.startsWith("all")) {
        sql.append(String.join(hole.equals("all") ? ", " : hole.substring(3), arguments));
      } else {
        sql.append(others.apply(hole));
      }
      sql.append(texts.get(i + 1));
    }
    return sql.toString();
  }

  int copies() {
    int ofAll = 0;
    int ofOne = 0;
    for (String hole : holes) {
      if (hole.startsWith("all")) {
        ofAll++;
      } else if (Character.isDigit(hole.charAt(0))) {
        ofOne = Math.max(ofOne, Collections.frequency(holes, hole));
      }
    }
    return ofAll + ofOne;
  }

  /** Anything else needs parentheses to be an operand. */
  private static boolean isOneCall(String sql) {
    int depth = 0;
    for (int i = 0; i < sql.length(); i++) {
      char next = sql.charAt(i);
      if (next == '(') {
        depth++;
      } else if (next == ')' && --depth == 0) {
        return i == sql.length() - 1;
      } else if (depth == 0 && next != '_' && !Character.isLetterOrDigit(next)) {
        return false;
      }
    }
    return false;
  }
}
