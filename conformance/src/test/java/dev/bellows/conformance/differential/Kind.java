package dev.bellows.conformance.differential;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A family of types that the same expressions accept. */
enum Kind {
  INT("INT", "INT", "SMALLINT", "TINYINT"),
  LONG("BIGINT"),
  DECIMAL(
      "DECIMAL(12,2)",
      "DECIMAL(5,0)",
      "DECIMAL(9,4)",
      "DECIMAL(18,0)",
      "DECIMAL(18,6)",
      "DECIMAL(19,2)",
      "DECIMAL(28,10)",
      "DECIMAL(38,0)",
      "DECIMAL(38,18)"),
  DOUBLE("DOUBLE", "DOUBLE", "FLOAT"),
  BOOL("BOOLEAN"),
  STRING("STRING"),
  BINARY("BINARY"),
  DATE("DATE"),
  TIMESTAMP("TIMESTAMP"),
  NTZ("TIMESTAMP_NTZ"),
  INTS("ARRAY<INT>"),
  STRINGS("ARRAY<STRING>"),
  STRUCT("STRUCT<n: INT, s: STRING>"),
  STRUCTS("ARRAY<STRUCT<n: INT, s: STRING>>"),
  DOUBLES("ARRAY<DOUBLE>"),
  MAP("MAP<STRING, INT>");

  static final List<Kind> ALL = List.of(values());
  static final List<Kind> NUMBERS = List.of(INT, LONG, DECIMAL, DOUBLE);
  static final List<Kind> ORDERED = allBut(MAP);

  /** Those whose equal values look the same, as 0.0 and -0.0 do not. */
  static final List<Kind> PLAIN = allBut(MAP, DOUBLE, DOUBLES);

  // The array is never changed or handed out.
  @SuppressWarnings("ImmutableEnumChecker")
  private final String[] types;

  Kind(String... types) {
    this.types = types;
  }

  static Kind named(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  /** The earlier kinds, which are the commoner ones in practice, come up more often. */
  static Kind draw(Choices choices, List<Kind> kinds) {
    return kinds.get(Math.min(choices.below(kinds.size()), choices.below(kinds.size())));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  String type(Choices choices) {
    return choices.of(types);
  }

  private static List<Kind> allBut(Kind... others) {
    return Arrays.stream(values()).filter(kind -> !List.of(others).contains(kind)).toList();
  }
}
