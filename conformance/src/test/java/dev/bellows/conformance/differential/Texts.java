package dev.bellows.conformance.differential;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Text that a function parses: mostly well formed, and otherwise nearly so. */
final class Texts {
  private static final Map<String, List<String>> BY_FORM =
      Map.of(
          "json",
          split(
              """
              {"n":1,"s":"x"}|{"s":"é😀","n":-7}|{"n":null}|{}|[1,2]|[]|[{"n":1},{"n":2,"s":""}]|\
              { "n" : 2 , "a" : [1, {"n": 3}] , "o" : {"s": "y"} }|{"n":1.50,"s":1e2}|\
              {"n":2147483648,"s":true}|{"n":"3","s":{"n":-0.0}}|{"n":1,"n":2}|{"N":1}|\
              {"s":"a\\"b\\\\\\n\\u00e9\\ud83d\\ude00"}|{"s":"\\ud83d"}|null|"x"|7|{'n':1}|{"n":01}|\
              {"n":NaN}|{"n":1}{"n":2}|{"n":1,}|{"id":1,"name":"x","tags":["a"],"user":{"id":2}}"""),
          "numeral",
          split(
              """
              0|1|-1|12|+7|007|-0|127|128|-32769|2147483647|2147483648|9223372036854775807|\
              -9223372036854775808|9223372036854775808|1.5|-2.50|0.005|99.995|.5|5.|1e2|1E-3|1e400|\
              123456789012345678901234567890.123456789|0.1234567890123456789| 42 |NaN|-Infinity"""),
          "datetime",
          split(
              """
              2020-01-31|2020-02-29|2021-02-29|2020-1-5|2020-03|2020|0001-01-01|1582-10-10|9999-12-31|\
              2020-01-31 09:30:00|2020-03-08 02:30:00|2020-11-01 01:30:00|2018-11-04 00:00:00|\
              2011-12-30 12:00:00|1883-11-18 12:03:00|1969-12-31 23:59:59.999999|2020-01-01 24:00:00|\
              2020-06-01T10:00:00Z|2020-01-01T00:00:00.1234567+01:00|2020-06-01 10:00:00 Asia/Tokyo|\
              31/01/2020|20200131|10:00:00"""),
          "url",
          split(
              """
              https://www.example.com/a/b?q=1&r=x#top|http://example.org|http://example.org/?q=|\
              http://u:p@example.org:8080/a%20b?aq=2&q=3&q=4|ftp://10.0.0.1/f|http://[::1]/x|\
              http://a_b.example/p|http://1.2.3/|http://example.org:/é?q=ü|/p?q=1|mailto:a@example.org|\
              file:///a|//example.org/p"""));

  private static final List<String> NOISE =
      List.of(" ", "\n", "\0", "0", "9", "-", ".", ":", ",", "\"", "\\", "}", "%", "e", "é");

  private Texts() {}

  static boolean isKind(String word) {
    return BY_FORM.containsKey(word);
  }

  /** Each row takes one of a few texts, since Spark would fold a constant. */
  static String draw(String form, Choices choices, BiFunction<Kind, Choices, String> operand) {
    int count = 1 + choices.below(6);
    StringBuilder texts = new StringBuilder();
    for (int i = 0; i < count; i++) {
      Choices each = choices.branch();
      String text = each.of(BY_FORM.get(form));
      texts.append(", ").append(quoted(each.percent(20) ? damaged(text, each) : text));
    }
    return "elt(1 + pmod(hash(%s), %d)%s)"
        .formatted(operand.apply(Kind.INT, choices.branch()), count, texts);
  }

  private static String damaged(String text, Choices choices) {
    int at = text.offsetByCodePoints(0, choices.below(text.codePointCount(0, text.length())));
    String rest = text.substring(text.offsetByCodePoints(at, choices.below(2)));
    return text.substring(0, at) + (choices.percent(25) ? "" : choices.of(NOISE) + rest);
  }

  private static String quoted(String text) {
    return "'"
        + text.replace("\\", "\\\\")
            .replace("'", "\\'")
            .replace("\0", "\\u0000")
            .replace("\n", "\\n")
        + "'";
  }

  private static List<String> split(String texts) {
    return List.of(texts.split("\\|", -1));
  }
}
