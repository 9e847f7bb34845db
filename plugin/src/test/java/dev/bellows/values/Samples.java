package dev.bellows.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Seeded values that crowd around the edges. */
public final class Samples {
  /** With gaps at midnight, of half an hour and of a whole day, and offsets that have seconds. */
  public static final List<ZoneId> ZONES =
      Stream.of(
              "UTC",
              "+05:30",
              "-00:25:21",
              "UTC+3",
              "America/Los_Angeles",
              "America/Sao_Paulo",
              "America/Toronto",
              "America/St_Johns",
              "Europe/Berlin",
              "Europe/Dublin",
              "Africa/Monrovia",
              "Asia/Kathmandu",
              "Australia/Lord_Howe",
              "Pacific/Apia")
          .map(ZoneId::of)
          .toList();

  private static final String NOISE = "0123456789 -+:.TZzeE/,adfx\t\u0000é٣";

  private final SplittableRandom random = new SplittableRandom(19);

  public int below(int bound) {
    return random.nextInt(bound);
  }

  @SafeVarargs
  public final <T> T oneOf(T... options) {
    return options[below(options.length)];
  }

  /** Of any magnitude. */
  public long integer() {
    return below(20) == 0
        ? oneOf(Long.MIN_VALUE, Long.MAX_VALUE, -1L << 31, (1L << 31) - 1, -128L, 32767L)
        : random.nextLong() >> below(Long.SIZE);
  }

  public double real() {
    double decimal = (random.nextLong() >> (10 + below(54))) / Math.pow(10, below(12));
    return switch (below(12)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1 -> oneOf(0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 1e-3, 1e7, 0x1p63, -0x1p63, 0x1p31);
      case 2 -> Math.nextUp(decimal);
      case 3 -> Math.nextDown(decimal);
      case 4, 5 -> (10 * random.nextLong(-99_999, 99_999) + 5) / Math.pow(10, 1 + below(5));
      case 6 -> random.nextGaussian() * 1000;
      default -> decimal;
    };
  }

  public long instant(ZoneId zone) {
    long usual = random.nextLong(-120 * 365 * Days.DAY, 90 * 365 * Days.DAY);
    long unit = oneOf(1L, 1000L, Days.SECOND, Days.MINUTE, 30 * Days.MINUTE);
    long near = below(4) == 0 ? below(3) - 1 : random.nextLong(-26 * Days.HOUR, 26 * Days.HOUR);
    near = near / oneOf(1, 12) / unit * unit;
    return switch (below(16)) {
      case 0 -> integer();
      case 1 -> random.nextLong(Days.of(1, 1, 1) * Days.DAY, Days.of(9999, 1, 1) * Days.DAY);
      case 2 -> Days.of(oneOf(1, 1582, 1900, 2200), oneOf(1, 10), 1) * Days.DAY + near;
      case 3 -> Days.of(9999, 12, 31) * Days.DAY + near;
      case 4 -> transition(zone, usual + 200 * 365 * Days.DAY) + near;
      case 5, 6, 7, 8 -> transition(zone, usual) + near;
      case 9 -> transition(zone, usual) + near + oneOf(-31, -30, -7, -1, 1, 7, 30, 31) * Days.DAY;
      default -> usual / unit * unit;
    };
  }

  public String number() {
    return oneOf("", "", "", "-", "+")
        + oneOf(digits(4), digits(4), digits(21), "9".repeat(below(20)), "" + Math.abs(integer()))
        + oneOf("", "." + digits(4), "." + digits(22), "." + "9".repeat(below(20)))
        + (below(6) > 0 ? "" : oneOf("e", "E-", "e+") + digits(4));
  }

  /** Mostly the text itself, or else with a character or two dropped, added or changed. */
  public String damaged(String text) {
    StringBuilder result = new StringBuilder(text);
    while (below(3) == 0) {
      int at = below(result.length() + 1);
      String noise = below(3) == 0 ? "" : "" + NOISE.charAt(below(NOISE.length()));
      result.replace(at, below(20) == 0 ? result.length() : at + below(2), noise);
    }
    return result.toString();
  }

  private String digits(int bound) {
    StringBuilder digits = new StringBuilder();
    random.ints(below(bound), 0, 10).forEach(digits::append);
    return digits.toString();
  }

  private static long transition(ZoneId zone, long after) {
    ZoneOffsetTransition next =
        zone.getRules().nextTransition(Instant.ofEpochSecond(after / Days.SECOND));
    return next == null ? after : next.toEpochSecond() * Days.SECOND;
  }

  /** The text between a digit and another, which a parser must not read. */
  static byte[] padded(String text) {
    return ("7" + text + "7").getBytes(UTF_8);
  }

  public static Object valueOrError(Callable<?> spark) {
    try {
      return spark.call();
    } catch (Exception e) {
      return e;
    }
  }
}
