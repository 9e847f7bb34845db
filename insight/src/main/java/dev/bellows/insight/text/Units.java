package dev.bellows.insight.text;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Numbers with their units, the same in every locale. */
public final class Units {
  private static final List<String> SIZES = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Units() {}

  public static String time(long millis) {
    if (millis < 1000) {
      return millis + " ms";
    } else if (millis < 120_000) {
      return format("%.1f s", millis / 1e3);
    }
    return millis < 7_200_000 ? format("%.1f min", millis / 6e4) : format("%.1f h", millis / 3.6e6);
  }

  public static String size(long bytes) {
    int power = bytes < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return power == 0
        ? bytes + " B"
        : format("%.1f %s", (double) bytes / (1L << (10 * power)), SIZES.get(power - 1));
  }

  public static String count(long number) {
    return format("%,d", number);
  }

  /** A number with a noun whose plural ends in s. */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String percent(long part, long whole) {
    return percent(whole > 0 ? (double) part / whole : 0);
  }

  public static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  public static String decimal(double value) {
    return format(value < 1 ? "%.3f" : value < 100 ? "%.2f" : "%,.0f", value);
  }

  public static String format(String pattern, Object first, Object... others) {
    return String.format(
        Locale.ROOT, pattern, Stream.concat(Stream.of(first), Stream.of(others)).toArray());
  }
}
