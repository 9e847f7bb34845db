package dev.bellows.text;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that leave a scan to Spark unless what it asks for has been examined. */
final class Examined {
  /** Of both formats. Some matter only to writes or to inference. */
  private static final String COMMON_OPTIONS =
      "mode columnNameOfCorruptRecord multiLine lineSep encoding charset timeZone locale"
          + " dateFormat timestampFormat timestampNTZFormat enableDateTimeParsingFallback"
          + " samplingRatio compression";

  private Examined() {}

  /**
   * Options that the format does not know are Hadoop's or the listing's, and work as on Spark.
   *
   * @param examined the format's own, with spaces between them
   */
  static void checkOptions(
      scala.collection.Map<String, String> given,
      scala.collection.Set<String> known,
      String examined) {
    Set<String> allowed = lowerCase(Stream.of((COMMON_OPTIONS + " " + examined).split(" ")));
    Scala.map(given)
        .forEach(
            (key, value) ->
                Scala.stream(known)
                    .filter(key::equalsIgnoreCase)
                    .forEach(
                        name -> {
                          refuseIf(value == null, "a null for the option " + name);
                          refuseIf(
                              !allowed.contains(name.toLowerCase(Locale.ROOT)),
                              "the option " + name);
                        }));
  }

  /** Null if a task's settings forbid it. Those of a plain RDD's task are not the session's. */
  static <T> @Nullable T inTask(Supplier<T> fastParser) {
    try {
      return fastParser.get();
    } catch (UnsupportedPlanException e) {
      return null;
    }
  }

  static void refuseIf(boolean condition, String what) {
    if (condition) {
      throw new UnsupportedPlanException(what);
    }
  }

  private static Set<String> lowerCase(Stream<String> names) {
    return names.map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }
}
