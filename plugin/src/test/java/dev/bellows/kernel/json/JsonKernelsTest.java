package dev.bellows.kernel.json;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import dev.bellows.callback.KernelAssert;
import dev.bellows.interop.Scala;
import dev.bellows.json.JsonSamples;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the kernels to Spark's expressions, over clean, odd and broken JSON. */
class JsonKernelsTest {
  private static final int RECORDS = Integer.getInteger("bellows.records", 2_000);
  private static final String FLAT =
      "a boolean, b byte, c int, d long, e float, f double, g decimal(12, 2), h decimal(38, 10),"
          + " i string, j binary, k date, l timestamp, m timestamp_ntz";
  private static final String NESTED =
      "a struct<a: int, b: array<string>>, b array<struct<a: double, c: array<long>>>,"
          + " c map<string, struct<a: string>>";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$",
        "$.a",
        "$.é",
        "$['a long name of a field']",
        "$.a.b",
        "$[1]",
        "$.a[0].b",
        "$[0][1]",
        "$[*]",
        "$[*].a",
        "$.a[*]",
        "$[*].a[*]",
        "$.a[0][*].b",
        "$[*][0]"
      })
  void getJsonObject(String path) {
    overAnyJson("get_json_object(s, \"" + path + "\")").takesAtLeast(0.7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json_array_length(s)", "json_object_keys(s)"})
  void shapes(String call) {
    overAnyJson(call).takesAtLeast(0.8);
  }

  @Test
  void jsonTuple() {
    List<Expression> arguments =
        List.of(
            new BoundReference(0, DataTypes.StringType, true),
            Literal.create("a", DataTypes.StringType),
            Literal.create("é", DataTypes.StringType),
            Literal.create("a", DataTypes.StringType),
            Literal.create("", DataTypes.StringType),
            Literal.create("a\"", DataTypes.StringType));
    assertThatKernel(new JsonTuple(Scala.seq(arguments)))
        .over(
            RECORDS,
            random -> new Object[] {random.nextInt(50) == 0 ? null : JsonSamples.any(random)})
        .takesAtLeast(0.7);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "struct<" + FLAT + ">",
        "struct<" + NESTED + ">",
        "struct<a int, _corrupt_record string, b string>",
        "array<struct<a: int>>",
        "map<string, string>"
      })
  void fromJson(String ddl) {
    DataType schema = DataType.fromDDL(ddl);
    DataType read = DataType.fromDDL(ddl.replace("_corrupt_record string,", ""));
    String call = "from_json(s, '" + ddl + "', map('mode', '%s'))";
    over(call.formatted("PERMISSIVE"), random -> JsonSamples.clean(read, random)).takesAtLeast(1);
    for (String mode : List.of("PERMISSIVE", "FAILFAST")) {
      over(call.formatted(mode), random -> JsonSamples.mixed(schema, random)).takesAtLeast(0.2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {FLAT, NESTED})
  void toJson(String ddl) {
    DataType schema = DataType.fromDDL(ddl);
    for (String options :
        List.of(
            "'ignoreNullFields', 'true'",
            "'ignoreNullFields', 'false', 'timeZone', 'Asia/Kolkata', 'dateFormat', 'dd/MM/yyyy',"
                + " 'timestampFormat', 'yyyy-MM-dd\"HH:mm'")) {
      over(
              "to_json(from_json(s, '%s'), map(%s))".formatted(ddl, options),
              random -> JsonSamples.mixed(schema, random))
          .takesAtLeast(0.9);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 6, 7, 18, 24, 25, 38})
  void toJsonOfDecimals(int scale) {
    assertThatKernel("to_json(array(m))", "m decimal(38, " + scale + ")")
        .over(
            RECORDS,
            random -> {
              BigInteger digits = new BigInteger(random.nextInt(100), random);
              return new Object[] {
                new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale)
              };
            })
        .takesAtLeast(1);
  }

  @Test
  void leavesRecordsAtJacksonsLimitsToSpark() {
    List<String> records =
        List.of(
            "{\"a\":1,\"b\":" + "[".repeat(1001) + "]".repeat(1001) + "}",
            "{\"a\":1,\"b\":" + "[".repeat(150) + "]".repeat(150) + "}",
            "{\"a\":1,\"b\":" + "7".repeat(1001) + "}",
            "{\"a\":" + "7".repeat(400) + "}",
            "{\"a\":1,\"" + "n".repeat(50_001) + "\":2}",
            "{\"a\":\"" + "😀x".repeat(10_000) + "\"}");
    for (String call : List.of("get_json_object(s, '$.a')", "from_json(s, 'a string')")) {
      assertThatKernel(call, "s STRING")
          .over(40, random -> new Object[] {records.get(random.nextInt(records.size()))})
          .takesAtLeast(0.2);
    }
  }

  private static KernelAssert overAnyJson(String call) {
    return over(call, JsonSamples::any);
  }

  private static KernelAssert over(String call, Function<Random, String> records) {
    return assertThatKernel(call, "s STRING")
        .over(RECORDS, random -> new Object[] {records.apply(random)});
  }
}
