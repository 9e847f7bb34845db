package dev.bellows.conformance.differential;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values as SQL. Under ANSI one bad row fails a query, so only some columns take the extremes. */
enum Values {
  /** Few and small, so that joins match and groups form. */
  TAME,
  EXTREME;

  private static final List<String> TAME_TEXT =
      List.of("'a'", "''", "'b'", "'A'", "'ab'", "'a b'", "' a '", "'1'", "'12'", "'é'", "'a,b'");
  private static final List<String> ODD_TEXT =
      quoted(
          """
          ß|İi|ǆ|日本語|😀x|e\u0301|\uFFFD|a%b_c|a\\\\b|it\\'s|\\t7\\n|a\\0b|\u00A01|-0|+7|1.5|1e2|0x10|\
          1_000|.5|5.|2147483648|-9223372036854775808|NaN|-Infinity|1d|true|N|2020-02-29|2021-02-29|\
          2020-1-5|2020|1582-10-10|2020-03-08 02:30:00|2020-01-01T00:00:00.1234567+01:00|\
          {"n":1,"s":"x"}|[1,2]|<a><b>1</b></a>|http://a.example/p?q=1|YQ==|Hello big World|\
          a text that is too long to be inlined|a text that is too long to be copied\
          """);
  private static final List<String> ODD_DOUBLES =
      quoted(
          """
          NaN|Infinity|-Infinity|-0.0|0.1|1.005|0.285|2.5|-0.5|0.49999999999999994|1e7|9999999|1e-3|\
          1e-4|1e15|1e23|127.9|2147483647.5|-2147483648.9|9223372036854775807|-9223372036854775808|\
          9007199254740993|3.4028235e38|1.4e-45|1.7976931348623157e308|4.9e-324\
          """);
  private static final List<String> TAME_DAYS =
      List.of("2020-01-31", "2020-02-29", "2020-02-01", "2019-12-30", "2021-01-03", "1969-12-31");
  private static final List<String> ODD_DAYS =
      List.of(
          """
          0001-01-01 0099-12-31 1000-03-01 1582-10-04 1582-10-10 1582-10-15 1883-11-18 1900-02-28 \
          1970-01-01 2011-12-30 2018-11-04 2020-03-08 2020-11-01 2038-01-19 2262-04-12 9999-12-31\
          """
              .split(" ", -1));
  private static final List<String> TIMES =
      List.of(
          "00:00:00", "23:59:59.999999", "02:30:00", "01:30:00.5", "09:30:00", "10:00:00.000001");

  String literal(Kind kind, String type, Choices choices) {
    return "CAST(%s AS %s)".formatted(value(kind, type, choices), type);
  }

  private String value(Kind kind, String type, Choices choices) {
    if (choices.percent(12)) {
      return "NULL";
    }
    boolean odd = this == EXTREME && choices.percent(60);
    return switch (kind) {
      case INT, LONG -> odd ? integer(type, choices) : String.valueOf(small(choices));
      case DECIMAL -> odd ? decimal(type, choices) : small(choices) + choices.of("", ".5", ".25");
      case DOUBLE ->
          odd
              ? choices.of(ODD_DOUBLES)
              : choices.of("'1'", "'0'", "'-0.0'", "'2'", "'-1.5'", "'2.5'", "'0.25'", "'NaN'");
      case BOOL -> choices.of("true", "false");
      case STRING -> choices.of(odd ? ODD_TEXT : TAME_TEXT);
      case BINARY ->
          odd
              ? choices.of("X'FF'", "X'C328'", "X'0000'", "X'80'", "X'5C7830'")
              : choices.of("X'61'", "X''", "X'00'", "X'6162'", "X'C3A9'");
      case DATE -> "'" + choices.of(odd ? ODD_DAYS : TAME_DAYS) + "'";
      case TIMESTAMP, NTZ ->
          "'%s %sZ'".formatted(choices.of(odd ? ODD_DAYS : TAME_DAYS), choices.of(TIMES));
      case INTS -> array(choices, each -> literal(Kind.INT, "INT", each));
      case STRINGS -> array(choices, each -> literal(Kind.STRING, "STRING", each));
      case DOUBLES -> array(choices, each -> literal(Kind.DOUBLE, "DOUBLE", each));
      case STRUCTS -> array(choices, each -> literal(Kind.STRUCT, Kind.STRUCT.type(each), each));
      case STRUCT ->
          "struct(%s, %s)"
              .formatted(
                  literal(Kind.INT, "INT", choices), literal(Kind.STRING, "STRING", choices));
      case MAP -> map(choices);
    };
  }

  private static int small(Choices choices) {
    return choices.of(List.of(1, 0, 2, 3, -1, 5, -4, 12));
  }

  private static String integer(String type, Choices choices) {
    int bits =
        switch (type) {
          case "TINYINT" -> 7;
          case "SMALLINT" -> 15;
          case "INT" -> 31;
          default -> 63;
        };
    BigInteger bound = BigInteger.TWO.pow(choices.percent(50) ? bits : 1 + choices.below(bits));
    BigInteger value = bound.subtract(BigInteger.valueOf(1 + choices.below(2)));
    return (choices.percent(50) ? value.not() : value).toString();
  }

  private static String decimal(String type, Choices choices) {
    String[] numbers = type.split("\\D+", -1);
    int precision = Integer.parseInt(numbers[1]);
    int length = choices.percent(30) ? precision : 1 + choices.below(precision);
    String digits =
        choices.of(
            "9".repeat(length),
            "5" + "0".repeat(length - 1),
            IntStream.range(0, length)
                .mapToObj(i -> String.valueOf(choices.below(10)))
                .collect(Collectors.joining()));
    BigDecimal value = new BigDecimal(new BigInteger(digits), Integer.parseInt(numbers[2]));
    return choices.of("", "-") + value.toPlainString();
  }

  private static String array(Choices choices, Function<Choices, String> element) {
    return "array(" + String.join(", ", choices.some(choices.below(6), element)) + ")";
  }

  private String map(Choices choices) {
    List<String> entries = new ArrayList<>();
    for (String key : choices.some(3, each -> each.of(TAME_TEXT)).stream().distinct().toList()) {
      entries.add(key + ", " + literal(Kind.INT, "INT", choices));
    }
    return "map(" + String.join(", ", entries) + ")";
  }

  private static List<String> quoted(String list) {
    return List.of(("'" + list.replace("|", "'|'") + "'").split("\\|", -1));
  }
}
