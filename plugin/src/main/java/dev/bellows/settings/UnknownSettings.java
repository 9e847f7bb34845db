package dev.bellows.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.internal.config.ConfigEntry$;
import org.apache.spark.unsafe.types.UTF8String;
import org.slf4j.LoggerFactory;

/** Warns of misspelt settings, which Spark would accept without a word. */
public final class UnknownSettings {
  private static final String PREFIX = "spark.bellows.";
  private static final String INTERNAL = PREFIX + "internal.";

  /** The prefix itself may be misspelt. */
  private static final String STEM = "spark.bellow";

  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private UnknownSettings() {}

  /** Each key is warned of once. */
  public static void warnOf(Collection<String> keys) {
    for (String key : keys) {
      warning(key)
          .filter(WARNED::add)
          .ifPresent(LoggerFactory.getLogger(UnknownSettings.class)::warn);
    }
  }

  static Optional<String> warning(String key) {
    Set<String> known = ConfigEntry$.MODULE$.knownConfigs().keySet();
    if (!key.regionMatches(true, 0, STEM, 0, STEM.length())
        || key.startsWith(INTERNAL)
        || known.contains(key)) {
      return Optional.empty();
    }
    return known.stream()
        .filter(name -> name.startsWith(PREFIX))
        .sorted()
        .min(Comparator.comparingInt(name -> distance(name, key)))
        .map(name -> "Bellows has no setting %s. Did you mean %s?".formatted(key, name));
  }

  /** A name that lacks only its group, such as {@code optimizer}, is as near as any can be. */
  private static int distance(String name, String key) {
    String right = name.toLowerCase(Locale.ROOT);
    String typed = key.toLowerCase(Locale.ROOT);
    return typed.startsWith(PREFIX) && right.endsWith(typed.substring(PREFIX.length() - 1))
        ? 0
        : UTF8String.fromString(right).levenshteinDistance(UTF8String.fromString(typed));
  }
}
