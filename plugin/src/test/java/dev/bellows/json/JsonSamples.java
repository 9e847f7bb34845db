package dev.bellows.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Makes JSON that is clean, odd or broken. */
public final class JsonSamples {
  private static final List<String> NAMES = List.of("a", "b", "c", "é", "a long name of a field");
  private static final List<String> ODD_NAMES =
      List.of(
          "", "A", "\\u0061", "\\u0000a", "\\u00e9", "😀", "\\ud83d\\ude00", "\\ud83d", "a\\\"");
  private static final List<String> PIECES =
      List.of("x", "word ", "Zürich", "東京", "\\n", "\\\"", "\\\\", "\\/", "\\u00e9", "/", "'", "[");
  private static final List<String> ODD_PIECES =
      words(
          "😀 \\ud83d\\ude00 \\ud83d \\ude00 \\ud83d\\n \\u0000 \\u001f \\u007F \\b\\f\\r\\t \\' \\x"
              + " \\u12 \\u20AC \\uffff \t \177 \\u0041 \\u00ı1");
  private static final List<String> ODD_SCALARS =
      words(
          "0 -0 -0.0 0.0 1.0 1.50 1e3 1E+2 1e-7 1e400 -1e400 1e-400 0e0 01 1. .5 +1 - 1e NaN Infinity"
              + " -Infinity +INF 127 128 255 256 -128 -129 32768 2147483647 2147483648 -2147483649"
              + " 9223372036854775807 9223372036854775808 -9223372036854775808 9223372036855"
              + " 123456789012345678901234567890 0.1234567890123456789 2e23 4.9e-324 3.4028236e38"
              + " 16777217 1.00000017881393432617187499 9007199254740993 9999999999.995 0.005 True"
              + " nul nullx truefalse \"\" \"NaN\" \"-INF\" \"Infinity\" \"12\" \"1.5\" \"1,000.5\""
              + " \"true\" \"2024-02-30\" \"2024-1-2\" \"2024\" \"1582-10-10\" \"2024-03-10T02:30:00\""
              + " \"2024-11-03T01:30:00\" \"2024-01-02T03:04:05+05:30\" \"2024\\u002d01-02\" \"YQ\""
              + " \"YR==\" \"YQ==YQ==\" \"=\" 'single' {} [] [[]] [null] {\"a\":null}");
  private static final List<String> DAMAGE =
      words("{ } [ ] , : \" ' \\ 0 - . e n x / /**/ \n \t \0 \f \u00a0 \ufeff");

  private final Random random;

  /** One in so many choices is odd. */
  private final int oddness;

  private JsonSamples(Random random, int oddness) {
    this.random = random;
    this.oddness = oddness;
  }

  /** A record of the schema, with nothing odd in it. */
  public static String clean(DataType schema, Random random) {
    return new JsonSamples(random, Integer.MAX_VALUE).fitting(schema);
  }

  /** A record of the schema, perhaps with odd values, and perhaps damaged. */
  public static String mixed(DataType schema, Random random) {
    JsonSamples samples = new JsonSamples(random, 4 << random.nextInt(6));
    return samples.damaged(samples.value(schema));
  }

  /** The same, of any shape. Its names are few, so that paths find them. */
  public static String any(Random random) {
    JsonSamples samples = new JsonSamples(random, 4 << random.nextInt(6));
    return samples.damaged(samples.isOdd() ? samples.any(3) : samples.container(3));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }

  private String damaged(String json) {
    int at = random.nextInt(json.length() + 1);
    String damaged =
        switch (random.nextInt(24)) {
          case 0 -> json.substring(0, at);
          case 1 -> json.substring(at);
          case 2 -> json.substring(0, at) + json.substring(Math.min(json.length(), at + 1));
          case 3, 4 -> json.substring(0, at) + pick(DAMAGE) + json.substring(at);
          case 5 -> json + pick(List.of(" ", "x", "}", json, ",", "\r\n"));
          case 6 -> pick(List.of("", " ", "[" + json + "]", "not JSON", "null", " \n" + json));
          default -> json;
        };
    // The damage may have split a surrogate pair.
    return new String(damaged.getBytes(UTF_8), UTF_8);
  }

  private String value(DataType type) {
    return isOdd() ? any(2) : random.nextInt(12) == 0 ? "null" : fitting(type);
  }

  private String fitting(DataType type) {
    if (type instanceof StructType struct) {
      List<String> members = new ArrayList<>();
      for (StructField field : struct.fields()) {
        for (int copies = isOdd() ? random.nextInt(3) : 1; copies > 0; copies--) {
          members.add(member(field.name(), value(field.dataType())));
        }
      }
      members.add(member(isOdd() ? name() : "other", any(2)));
      Collections.shuffle(members, random);
      return joined("{", members.stream(), "}");
    } else if (type instanceof ArrayType array) {
      return joined("[", some(() -> value(array.elementType())), "]");
    } else if (type instanceof MapType map) {
      return joined("{", some(() -> member(name(), value(map.valueType()))), "}");
    } else if (type instanceof DecimalType) {
      return random.nextInt(8) == 0 ? '"' + fraction() + '"' : fraction();
    }
    return switch (type.typeName()) {
      case "boolean" -> String.valueOf(random.nextBoolean());
      case "byte" -> String.valueOf((byte) random.nextInt());
      case "short" -> String.valueOf((short) random.nextInt());
      case "integer" -> String.valueOf(random.nextInt() >> random.nextInt(32));
      case "long" -> String.valueOf(random.nextLong() >> random.nextInt(64));
      case "float", "double" ->
          random.nextBoolean() ? fraction() : String.valueOf(random.nextGaussian() * 1e9);
      case "binary" -> '"' + Base64.getEncoder().encodeToString(string().getBytes(UTF_8)) + '"';
      case "date" -> '"' + date() + '"';
      case "timestamp_ntz" -> '"' + dateTime() + '"';
      case "timestamp" ->
          random.nextInt(8) == 0
              ? String.valueOf(random.nextInt())
              : '"' + dateTime() + pick(List.of("", "Z", "-08:00")) + '"';
      default -> random.nextInt(8) == 0 ? any(2) : string();
    };
  }

  private String any(int depth) {
    if (isOdd() || (oddness < 16 && random.nextBoolean())) {
      return pick(ODD_SCALARS);
    }
    return switch (random.nextInt(depth > 0 ? 9 : 5)) {
      case 0 -> pick(List.of("true", "false", "null"));
      case 1 -> String.valueOf(random.nextLong() >> random.nextInt(64));
      case 2 -> fraction();
      case 3, 4 -> string();
      default -> container(depth - 1);
    };
  }

  private String container(int depth) {
    return random.nextInt(5) < 3
        ? joined("{", some(() -> member(name(), any(depth))), "}")
        : joined("[", some(() -> any(depth)), "]");
  }

  private String string() {
    return some(() -> pick(isOdd() ? ODD_PIECES : PIECES))
        .collect(Collectors.joining("", "\"", "\""));
  }

  private String fraction() {
    return (random.nextInt() >> (12 + random.nextInt(20))) + "." + random.nextInt(1000);
  }

  private String date() {
    return LocalDate.ofEpochDay(random.nextInt(60_000) - 30_000).toString();
  }

  private String dateTime() {
    return "%sT%02d:%02d:%02d%s"
        .formatted(
            date(),
            random.nextInt(24),
            random.nextInt(60),
            random.nextInt(60),
            pick(List.of("", ".120", ".123456")));
  }

  private String name() {
    return pick(isOdd() ? ODD_NAMES : NAMES);
  }

  private String member(String name, String value) {
    return '"' + name + '"' + space() + ':' + space() + value;
  }

  private String joined(String open, Stream<String> parts, String close) {
    return parts.collect(
        Collectors.joining(space() + "," + space(), open + space(), space() + close));
  }

  private String space() {
    return random.nextInt(8) == 0 ? pick(List.of(" ", "\t", "  ", "\r\n")) : "";
  }

  private Stream<String> some(Supplier<String> part) {
    return Stream.generate(part).limit(random.nextInt(5)).toList().stream();
  }

  private boolean isOdd() {
    return random.nextInt(oddness) == 0;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
