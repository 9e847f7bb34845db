package dev.bellows.lake.commit;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names ingest's files so that maintenance can tell which will never be committed. */
public final class FileNames {
  /** For the files of a replay, which any later checkpoint may commit. */
  public static final long ANY_SERIAL = -1;

  private static final String DEAD_LETTERS = "dead-letters-";
  private static final Pattern OF_A_ROUND =
      Pattern.compile("(?:ingest-|" + DEAD_LETTERS + "of-)(\\d{1,18})-.*");

  private FileNames() {}

  public static String prefixOfRows(long serial) {
    return serial == ANY_SERIAL ? "replay-" : "ingest-" + serial + "-";
  }

  public static String prefixOfDeadLetters(long serial) {
    return serial == ANY_SERIAL ? DEAD_LETTERS : DEAD_LETTERS + "of-" + serial + "-";
  }

  /** The serial of the one checkpoint that could commit this file. */
  public static Optional<Long> serialOf(String name) {
    Matcher round = OF_A_ROUND.matcher(name);
    return round.matches() ? Optional.of(Long.parseLong(round.group(1))) : Optional.empty();
  }

  /** Such a file may be committed in the other table alone, for as long as ingest is stopped. */
  public static boolean holdsDeadLetters(String name) {
    return name.startsWith(DEAD_LETTERS);
  }
}
