package dev.bellows.lake.commit;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names ingest's files so that maintenance can tell which will never be committed. */
public final class FileNames {
  private static final Pattern ROWS = Pattern.compile("ingest-(\\d{1,18})-.*");
  private static final String DEAD_LETTERS = "dead-letters-";

  private FileNames() {}

  public static String prefixOfRows(long serial) {
    return "ingest-" + serial + "-";
  }

  public static String prefixOfDeadLetters() {
    return DEAD_LETTERS;
  }

  public static String prefixOfDeadLetters(long serial) {
    return DEAD_LETTERS;
  }

  /** The serial of the one checkpoint that could commit this file. */
  public static Optional<Long> serialOf(String name) {
    Matcher rows = ROWS.matcher(name);
    return rows.matches() ? Optional.of(Long.parseLong(rows.group(1))) : Optional.empty();
  }

  /** Such a file may be committed in the other table alone, for as long as ingest is stopped. */
  public static boolean holdsDeadLetters(String name) {
    return name.startsWith(DEAD_LETTERS);
  }
}
