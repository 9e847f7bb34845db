package dev.bellows.callback;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clean values for the columns that the entries' examples name, as a shop's events have them. */
final class TypicalValues {
  /** Its values are those that {@link KernelAssert#over(int, Function)} takes. */
  record Column(
      String name, String type, boolean hasLength, Function<TypicalValues, Object> draw) {}

  private static final List<String> WORDS =
      List.of(
          """
          the order was late and Great value for money error in box 42 would buy again size fits well \
          quick delivery ann@example.com Köln blue shirt not as shown five stars from me"""
              .split(" ", -1));
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

  static final List<Column> COLUMNS =
      List.of(
          fixed("id", "BIGINT", v -> (long) v.below(1_000_000)),
          fixed("z", "BOOLEAN", v -> v.below(2) == 0),
          fixed("y", "TINYINT", v -> (byte) (1 + v.below(10))),
          fixed("h", "SMALLINT", v -> (short) (1 + v.below(100))),
          fixed("i", "INT", v -> 1 + v.below(10_000)),
          fixed("l", "BIGINT", v -> 1_700_000_000L + v.below(100_000_000)),
          fixed("n", "INT", v -> 1 + v.below(3)),
          fixed("f", "FLOAT", v -> (1 + v.below(100_000)) / 100f),
          fixed("d", "DOUBLE", v -> (1 + v.below(100_000)) / 100d),
          fixed("m", "DECIMAL(12,2)", v -> BigDecimal.valueOf(1 + v.below(100_000), 2)),
          fixed(
              "w", "DECIMAL(38,10)", v -> BigDecimal.valueOf(1000L + 1000L * v.below(1 << 30), 10)),
          fixed("t", "STRING", v -> v.words(1)),
          fixed("dt", "DATE", v -> (int) (v.seconds() / 86_400)),
          fixed("ts", "TIMESTAMP", v -> v.seconds() * 1_000_000),
          fixed("ntz", "TIMESTAMP_NTZ", v -> v.seconds() * 1_000_000),
          fixed("numeral", "STRING", v -> String.valueOf(v.below(1_000_000))),
          fixed(
              "datetime",
              "STRING",
              v -> LocalDateTime.ofEpochSecond(v.seconds(), 0, ZoneOffset.UTC).format(TIME)),
          fixed("pair", "STRUCT<n: INT, s: STRING>", TypicalValues::pair),
          new Column("s", "STRING", true, v -> v.words(v.items)),
          new Column("x", "BINARY", true, v -> v.words(v.items).getBytes(UTF_8)),
          new Column("url", "STRING", true, TypicalValues::url),
          new Column("json", "STRING", true, TypicalValues::json),
          new Column("ints", "ARRAY<INT>", true, v -> v.list(() -> v.below(100))),
          new Column("strings", "ARRAY<STRING>", true, v -> v.list(() -> v.words(1))),
          new Column("pairs", "ARRAY<STRUCT<n: INT, s: STRING>>", true, v -> v.list(v::pair)),
          new Column("dict", "MAP<STRING, INT>", true, TypicalValues::dict));

  private final Random random = new Random(1);

  /** The words of a text, or the elements of a collection. */
  private final int items;

  TypicalValues(int items) {
    this.items = items;
  }

  private static Column fixed(String name, String type, Function<TypicalValues, Object> draw) {
    return new Column(name, type, false, draw);
  }

  private int below(int bound) {
    return random.nextInt(bound);
  }

  private long seconds() {
    return 1_700_000_000L + below(60_000_000);
  }

  private String words(int count) {
    return Stream.generate(() -> WORDS.get(below(WORDS.size())))
        .limit(count)
        .collect(Collectors.joining(" "));
  }

  private Object pair() {
    return new Object[] {below(100), words(1)};
  }

  private List<Object> list(Supplier<Object> element) {
    return Stream.generate(element).limit(items).toList();
  }

  private Map<String, Integer> dict() {
    return IntStream.range(0, items)
        .boxed()
        .collect(Collectors.toMap(i -> i == 0 ? "a" : "k" + i, i -> below(100)));
  }

  private String url() {
    return "https://www.example.com/%s?id=%d&utm_source=mail"
        .formatted(words(items / 2).replace(' ', '/'), below(100_000));
  }

  private String json() {
    return """
        {"id":%d,"name":"%s","price":%d.5,"tags":["%s","%s"],"user":{"id":%d,"city":"%s"},"note":"%s"}"""
        .formatted(
            below(1_000_000),
            words(1),
            below(1000),
            words(1),
            words(1),
            below(10_000),
            words(1),
            words(items));
  }
}
