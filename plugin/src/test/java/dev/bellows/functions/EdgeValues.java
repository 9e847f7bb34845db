package dev.bellows.functions;

import static dev.bellows.LocalSpark.spark;

import dev.bellows.LocalSpark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** The table over which functions are tested. Each value is in it, beside many of the others. */
final class EdgeValues {
  private static final int ROWS = 600;

  /** Its values are text, from which the expression makes the column. Null is added to each. */
  private record Column(String name, String expression, List<String> values) {}

  private static final String TEXT =
      """
      |a|A|ab|abc| |  a  |a b|a,b,,c,|,|aaa|abab|Hello big World|hELLO o'neil  x-y|12|a1b22c333|\
      é|Straße|ÉCOLE été|İi ı|ǆ ǅ|ΟΔΟΣ ΣΑΣ|Привет Мир|日本語|😀x😀|e\u0301|\uFFFD|a%b_c|a\\b|$1|\
      \t7\n|a\nb|a\r\n|a\u0085|a\u2028|a\0b|\u00A0a|a.b.c|a/b/c|4d7953514c|YQ==|YWJj|twelve bytes|\
      thirteen byte|a text that is too long to be inlined, with é and 😀 in it""";

  private static final String DAYS =
      """
      1970-01-01|1969-12-31|0001-01-01|1582-10-04|1582-10-15|1883-11-18|1900-02-28|2000-02-29|\
      2011-12-30|2019-12-30|2021-01-03|2024-01-31|2024-02-29|2024-03-10|2038-01-19|9999-12-31""";

  private static final String TIMES =
      """
      1970-01-01 00:00:00|1969-12-31 23:59:59.999999|0001-01-02 01:02:03.000004|1582-10-10 12:00:00|\
      1883-11-18 19:59:59|1900-01-01 00:00:00.5|2011-12-30 10:00:00|2018-11-04 03:00:00|\
      2024-02-29 23:30:00.123|2024-03-10 02:30:00|2024-03-10 10:00:00|2024-11-03 01:30:00|\
      2024-11-03 08:30:00|2024-11-03 09:30:00|2038-01-19 03:14:08|9999-12-30 23:59:59.999999""";

  private static final String DOUBLES =
      "0|-0.0|1|-1.5|2.5|0.1|-2.675|1e7|1e-4|123456.789|1e23|4.9e-324|NaN|Infinity|-Infinity";

  private static final List<Column> COLUMNS =
      List.of(
          cast("z", "BOOLEAN", "true|false"),
          cast("y", "TINYINT", "0|1|-1|7|127|-128"),
          cast("h", "SMALLINT", "0|1|-2|300|32767|-32768"),
          cast("i", "INT", "0|1|-1|2|7|-50000|1700000000|2147483647|-2147483648"),
          cast("l", "BIGINT", "0|1|-3|255|5000000000|9223372036854775807|-9223372036854775808"),
          cast("n", "INT", "0|1|2|3|5|12|20|-1|-2|-3|-20"),
          cast("f", "FLOAT", DOUBLES),
          cast("d", "DOUBLE", DOUBLES),
          cast("m", "DECIMAL(12,2)", "0|1|0.05|-0.5|2.5|-12.35|9999999999.99|-9999999999.99"),
          cast("w", "DECIMAL(38,10)", "0|1.5|-1e-10|123456789012345678.5|-9.999999999e27"),
          cast("s", "STRING", TEXT),
          cast("t", "STRING", "|a|b|ab| |,|.|/|é|😀|aa|l|o W|xyz"),
          column("x", "unhex(x)", "|00|61|FF|C328|00FF80|6162636465666768696A6B6C6D6E"),
          cast("dt", "DATE", DAYS),
          column("ts", "CAST(ts || 'Z' AS TIMESTAMP)", TIMES),
          cast("ntz", "TIMESTAMP_NTZ", TIMES),
          cast(
              "url",
              "STRING",
              """
              https://www.example.com/shop/item?id=7&utm_source=mail#top|http://example.org|\
              http://example.org/|http://u:p@example.org:8080/a%20b?q=&r=1&q=2|ftp://10.0.0.1/f|\
              http://[::1]/x|http://a_b.example/?a=1|/relative?a=b|mailto:a@example.org|\
              https://example.org/é?q=ü|http://example.org/a b|http://example.org/%zz|://|"""),
          cast(
              "json",
              "STRING",
              """
              {"id":1,"name":"Ann","price":1.5,"tags":["a","b"],"user":{"id":2,"city":"Köln"},"note":null}|\
              { "id" : -7 , "name" : "a\\"b\\u00e9\\n" , "tags" : [ ] }|{"id":1,"id":2}|\
              {"id":"3","price":1e2,"user":[]}|{"id":99999999999999999999,"price":-0.0}|\
              {'id':1}|{"id":1|{"id":01}|{"id":1} x|{}|[1,2]|[{"id":1},{"id":2}]|null|7|"a"|"""),
          cast(
              "numeral",
              "STRING",
              """
              0|7|-12|+7|007|-0| 42 |\t7\n|1.5|-2.50|.5|5.|1e2|1E-3|128|2147483648|\
              -9223372036854775808|9223372036854775808|0x10|1_000|1,000|1d|NaN|-Infinity|-|.|٣|"""),
          cast(
              "datetime",
              "STRING",
              TIMES
                  + """
                  |2024-02-29|2023-02-29|2024-1-5|2024| 2024-01-05 |2024-01-05T06:07:08Z|\
                  2024-01-05T06:07:08.1234567+01:00|2024-01-05 24:00:00|05/01/2024|today|"""),
          json("ints", "ARRAY<INT>", "[]|[1]|[3,1,2]|[1,null,1]|[null]|[2147483647,-2147483648,0]"),
          json(
              "strings",
              "ARRAY<STRING>",
              """
              []|["a"]|["b","a","b"]|["",null,"é😀"]|[null]|["a text that is not inlined","a"]"""),
          json("pair", "STRUCT<n: INT, s: STRING>", "{\"n\":1,\"s\":\"a\"}|{\"n\":-1}|{}"),
          json(
              "pairs",
              "ARRAY<STRUCT<n: INT, s: STRING>>",
              "[]|[{\"n\":2,\"s\":\"é\"},{\"n\":1,\"s\":\"a\"}]|[null,{}]"),
          json("dict", "MAP<STRING, INT>", "{}|{\"a\":1}|{\"b\":2,\"a\":null,\"\":0}"));

  private EdgeValues() {}

  static Dataset<Row> rows() {
    Random random = new Random(1);
    List<List<String>> columns = COLUMNS.stream().map(column -> dealt(column, random)).toList();
    List<Row> rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    RowFactory.create(
                        Stream.concat(
                                Stream.of((long) row),
                                columns.stream().map(values -> values.get(row)))
                            .toArray()))
            .toList();
    String schema =
        COLUMNS.stream().map(column -> column.name() + " STRING").collect(Collectors.joining(", "));
    return LocalSpark.with(
        LocalSpark.PLAIN,
        () ->
            spark()
                .createDataFrame(rows, StructType.fromDDL("id BIGINT, " + schema))
                .selectExpr(
                    Stream.concat(
                            Stream.of("id"),
                            COLUMNS.stream().map(each -> each.expression() + " AS " + each.name()))
                        .toArray(String[]::new))
                .coalesce(1));
  }

  private static List<String> dealt(Column column, Random random) {
    List<String> values = new ArrayList<>();
    while (values.size() < ROWS) {
      values.addAll(column.values());
      values.add(null);
    }
    values.subList(ROWS, values.size()).clear();
    Collections.shuffle(values, random);
    return values;
  }

  private static Column cast(String name, String type, String values) {
    return column(name, "CAST(%s AS %s)".formatted(name, type), values);
  }

  private static Column json(String name, String type, String values) {
    return column(name, "from_json(%s, '%s')".formatted(name, type), values);
  }

  private static Column column(String name, String expression, String values) {
    return new Column(name, expression, List.of(values.split("\\|", -1)));
  }
}
