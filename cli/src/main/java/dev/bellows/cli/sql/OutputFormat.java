package dev.bellows.cli.sql;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.regexp_replace;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The ways to print a result. Spark itself turns the values into text. */
public enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /** By default Spark leaves out nulls and microseconds. */
  private static final Map<String, String> JSON_OPTIONS =
      Map.of(
          "ignoreNullFields", "false",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** A spreadsheet runs text that starts like this, unless an apostrophe comes first. */
  private static final String FORMULA_START = "^(?=[-=+@\t\r])";

  void print(SparkSession spark, StructType schema, List<Row> rows, PrintWriter out) {
    Dataset<Row> result = spark.createDataFrame(rows, schema);
    switch (this) {
      case TABLE -> out.print(result.showString(rows.size(), /* truncate= */ 0, false));
      case CSV -> printCsv(result, out);
      case JSON ->
          result
              .select(to_json(struct(col("*")), JSON_OPTIONS))
              .collectAsList()
              .forEach(row -> out.print(row.getString(0) + "\n"));
    }
    out.flush();
  }

  private static void printCsv(Dataset<Row> result, PrintWriter out) {
    StructType schema = result.schema();
    // The result's own names may repeat.
    String[] names =
        IntStream.range(0, schema.size()).mapToObj(i -> "c" + i).toArray(String[]::new);
    Column[] texts = new Column[names.length];
    for (int i = 0; i < names.length; i++) {
      texts[i] = csvText(col(names[i]), schema.apply(i).dataType());
    }
    out.print(
        Arrays.stream(schema.fieldNames())
            .map(name -> csvField(name.replaceFirst(FORMULA_START, "'")))
            .collect(joining(",", "", "\n")));
    for (Row row : result.toDF(names).select(texts).collectAsList()) {
      out.print(
          IntStream.range(0, row.size())
              .mapToObj(i -> csvField(row.getString(i)))
              .collect(joining(",", "", "\n")));
    }
  }

  private static Column csvText(Column value, DataType type) {
    if (type instanceof StringType) {
      return regexp_replace(value, FORMULA_START, "'");
    }
    return type instanceof BinaryType ? hex(value) : value.cast("string");
  }

  /** NULL is an empty field, so an empty string is quoted. */
  private static String csvField(@Nullable String text) {
    if (text == null) {
      return "";
    }
    boolean needsQuotes = text.isEmpty() || text.chars().anyMatch(c -> ",\"\r\n".indexOf(c) >= 0);
    return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
