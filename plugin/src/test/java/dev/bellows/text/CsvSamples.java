package dev.bellows.text;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Makes the options of a CSV file, and lines for them that are clean, odd or broken. */
final class CsvSamples {
  private static final List<String> ODD_VALUES =
      List.of(
          ("| |  |\t|NA|n/a|null|-1|+7|007|-|+|1-|127|128|-129|32768|2147483648|-2147483648|-0|-0.0"
                  + "|9223372036854775807|-9223372036854775808|9223372036854775808|1.|.5|1e3|1E400"
                  + "|1f|1d|0x1p3|1,000| 1|1 |٣|NaN|-NaN| NaN|nan|Inf|-Inf|Infinity|-Infinity|TRUE"
                  + "|False|true |yes|0.005|9999999.995|12345678901234567890.12345|2024-02-30"
                  + "|2024-1-2|2024|1582-10-10|0001-01-01|2024-03-10 02:30:00|2024-11-03T01:30:00"
                  + "|2024-01-02T03:04:05+05:30|2024-01-02 03:04:05.1234567|02/01/2024|12:30|now")
              .split("\\|"));
  private static final List<String> PIECES =
      List.of("x", "a word", "Zürich", "東京", "😀", " ", ",", ";", "\t", "\"", "'", "\\", "#");
  private static final List<String> DAMAGE =
      List.of("\"", "\"\"", "'", "\\", "\\\\", ",", " ", "\t", "\0", "\n", "\r", "#", "\ufeff");

  final Map<String, String> options = new TreeMap<>();

  private final Random random;

  CsvSamples(Random random) {
    this.random = random;
    maybe(3, "sep", ";", "\t", "|", " ", "\1");
    maybe(6, "quote", "'", "");
    maybe(2, "escape", "\"", "\"", "\"", "'", "");
    maybe(2, "header", "true");
    maybe(20, "enforceSchema", "false");
    maybe(4, "comment", "#", "x", "東");
    maybe(3, "ignoreLeadingWhiteSpace", "true");
    maybe(3, "ignoreTrailingWhiteSpace", "true");
    maybe(3, "nullValue", "NA", "-1", " ", "\"", "x");
    maybe(4, "emptyValue", "NA", "7", " ");
    maybe(6, "nanValue", "-1", "n/a");
    maybe(6, "positiveInf", "127", "NaN");
    maybe(3, "mode", "DROPMALFORMED", "DROPMALFORMED", "DROPMALFORMED", "FAILFAST");
    maybe(6, "unescapedQuoteHandling", "STOP_AT_CLOSING_QUOTE", "SKIP_VALUE", "RAISE_ERROR");
    maybe(6, "lineSep", "\n", "\r\n", "\r", "~");
    maybe(6, "encoding", "ISO-8859-1", "US-ASCII", "UTF-16LE");
    maybe(20, "maxCharsPerColumn", "26", "40");
    maybe(20, "maxColumns", "8", "9");
    maybe(4, "timeZone", "UTC", "Asia/Kolkata");
    maybe(5, "dateFormat", "dd/MM/yyyy");
    maybe(5, "timestampFormat", "yyyy-MM-dd HH:mm:ss");
    maybe(8, "preferDate", "false");
  }

  private void maybe(int oneIn, String option, String... values) {
    if (random.nextInt(oneIn) == 0) {
      options.put(option, pick(List.of(values)));
    }
  }

  /** One in {@code oddness} of the choices is odd. */
  byte[] file(StructType schema, int lines, int oddness) {
    Charset charset = Charset.forName(options.getOrDefault("encoding", "UTF-8"));
    String end = options.getOrDefault("lineSep", pick(List.of("\n", "\r\n", "\r")));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int i = 0; i < lines; i++) {
      String line =
          i == 0 && options.containsKey("header") && random.nextBoolean()
              ? String.join(delimiter(), schema.fieldNames())
              : line(schema, oddness);
      byte[] bytes = line.getBytes(charset);
      if (bytes.length > 0 && random.nextInt(oddness) == 0 && random.nextInt(4) == 0) {
        bytes[random.nextInt(bytes.length)] = (byte) (0x80 + random.nextInt(0x80));
      }
      file.writeBytes(bytes);
      file.writeBytes((i == lines - 1 && random.nextBoolean() ? "" : end).getBytes(charset));
    }
    return file.toByteArray();
  }

  private String line(StructType schema, int oddness) {
    List<String> fields = new ArrayList<>();
    for (StructField column : schema.fields()) {
      for (int copies = isOdd(3 * oddness) ? random.nextInt(3) : 1; copies > 0; copies--) {
        String value = isOdd(oddness) ? pick(ODD_VALUES) : isOdd(6) ? "" : value(column.dataType());
        fields.add(
            (isOdd(2 * oddness) ? " " : "") + field(value) + (isOdd(2 * oddness) ? " " : ""));
      }
    }
    StringBuilder line = new StringBuilder(String.join(delimiter(), fields));
    while (isOdd(oddness)) {
      line.insert(random.nextInt(line.length() + 1), pick(DAMAGE));
    }
    return isOdd(3 * oddness)
        ? line.substring(0, random.nextInt(line.length() + 1))
        : line.toString();
  }

  private String field(String value) {
    String quote = options.getOrDefault("quote", "\"");
    String escape = options.getOrDefault("escape", "\\");
    if (quote.isEmpty() || !(value.contains(delimiter()) || value.contains(quote) || isOdd(3))) {
      return value;
    }
    boolean doublesEscapes =
        !escape.isEmpty() && !escape.equals(quote) && (value.endsWith(escape) || !isOdd(8));
    String inner = doublesEscapes ? value.replace(escape, escape + escape) : value;
    return quote + inner.replace(quote, escape + quote) + quote;
  }

  private String value(DataType type) {
    String day =
        "%04d-%02d-%02d"
            .formatted(1960 + random.nextInt(80), 1 + random.nextInt(12), 1 + random.nextInt(28));
    return switch (type instanceof DecimalType ? "decimal" : type.typeName()) {
      case "boolean" -> String.valueOf(random.nextBoolean());
      case "byte", "short" -> String.valueOf((byte) random.nextInt());
      case "integer" -> String.valueOf(random.nextInt() >> random.nextInt(32));
      case "long" -> String.valueOf(random.nextLong() >> (4 + random.nextInt(60)));
      case "float", "double", "decimal" ->
          String.valueOf((random.nextInt(2_000_000) - 999_999) / 1000d);
      case "date" -> options.containsKey("dateFormat") ? "17/03/" + day.substring(0, 4) : day;
      case "timestamp", "timestamp_ntz" -> day + " 0%d:30:07".formatted(random.nextInt(10));
      default -> text();
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int pieces = 1 + random.nextInt(4); pieces > 0; pieces--) {
      text.append(pick(PIECES));
    }
    return text.toString();
  }

  private String delimiter() {
    return options.getOrDefault("sep", ",");
  }

  private boolean isOdd(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
