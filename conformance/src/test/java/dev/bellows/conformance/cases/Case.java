package dev.bellows.conformance.cases;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One case of cases.sql in one ANSI mode. */
record Case(String name, boolean ansi, List<String> setUp, String query) {
  private static final Pattern HEADER =
      Pattern.compile("(\\S+) \\|.*\\| ansi: (true|false|both) *\\R");

  static List<Case> parse(String file) {
    List<Case> cases = new ArrayList<>();
    for (String text : Arrays.stream(file.split("(?m)^-- case: ", -1)).skip(1).toList()) {
      Matcher header = HEADER.matcher(text);
      if (!header.lookingAt()) {
        throw new IllegalArgumentException("a case has a malformed header: " + text);
      }
      List<String> statements =
          Arrays.stream(text.substring(header.end()).split("(?m);\\s*$", -1))
              .map(statement -> statement.replaceAll("(?m)^--.*", "").strip())
              .filter(statement -> !statement.isEmpty())
              .toList();
      int last = statements.size() - 1;
      for (boolean ansi : List.of(false, true)) {
        if (List.of("both", String.valueOf(ansi)).contains(header.group(2))) {
          cases.add(
              new Case(header.group(1), ansi, statements.subList(0, last), statements.get(last)));
        }
      }
    }
    return cases;
  }
}
