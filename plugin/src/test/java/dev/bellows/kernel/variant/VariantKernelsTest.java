package dev.bellows.kernel.variant;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import dev.bellows.callback.KernelAssert;
import dev.bellows.json.JsonSamples;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.package$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** Holds the kernels to Spark's expressions. Variants must be equal byte for byte. */
@EnabledIf("hasVariants")
class VariantKernelsTest {
  private static final int RECORDS = Integer.getInteger("bellows.records", 2_000);

  static boolean hasVariants() {
    return !package$.MODULE$.SPARK_VERSION().startsWith("3.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parse_json(s)",
        "try_parse_json(s)",
        "variant_get(try_parse_json(s), '$')",
        "variant_get(try_parse_json(s), '$.a')",
        "variant_get(try_parse_json(s), '$[1].é')",
        "variant_get(try_parse_json(s), '$.b[0]', 'string')"
      })
  void overAnyJson(String call) {
    over(call, RECORDS, JsonSamples::any).takesAtLeast(0.3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "byte",
        "int",
        "long",
        "double",
        "decimal(12, 2)",
        "decimal(38, 10)",
        "string",
        "date",
        "timestamp",
        "timestamp_ntz"
      })
  void castsScalars(String type) {
    List<DataType> sources =
        List.of(type, "double", "long", "string").stream().map(DataType::fromDDL).toList();
    Function<Random, String> values =
        random -> JsonSamples.mixed(sources.get(random.nextInt(sources.size())), random);
    over("variant_get(try_parse_json(s), '$', '" + type + "')", RECORDS, values).takesAtLeast(0.1);
    over("try_cast(try_parse_json(s) AS " + type + ")", RECORDS, values).takesAtLeast(0.1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double", "date", "timestamp", "timestamp_ntz"})
  void readsTypesThatJsonLacks(String type) {
    String fields = "a " + type + ", b binary";
    DataType schema = DataType.fromDDL(fields);
    for (String extraction : List.of("'$.a', '" + type + "'", "'$'")) {
      over(
              "variant_get(to_variant_object(from_json(s, '%s')), %s)"
                  .formatted(fields, extraction),
              RECORDS / 4,
              random -> JsonSamples.clean(schema, random))
          .takesAtLeast(1);
    }
  }

  @Test
  void largeContainersHaveWideHeaders() {
    for (String call :
        List.of(
            "parse_json(s)",
            "variant_get(parse_json(s), '$.field20')",
            "variant_get(parse_json(s), '$.field31[256]', 'string')")) {
      over(call, 60, VariantKernelsTest::large).takesAtLeast(1);
    }
  }

  /** Not as a variant, for which Spark allocates by a damaged count until the heap is full. */
  @ParameterizedTest
  @ValueSource(strings = {"'$.a', 'string'", "'$[0].b', 'double'", "'$[1]', 'decimal(20, 2)'"})
  void leavesDamagedVariantsToSpark(String extraction) {
    Expression parse = KernelAssert.bound("try_parse_json(s)", StructType.fromDDL("s STRING"));
    assertThatKernel("try_variant_get(v, " + extraction + ")", "v VARIANT")
        .over(RECORDS, random -> new Object[] {damaged(parse, random)})
        .takesAtLeast(0.1);
  }

  /** By reflection, since Spark 3.5 lacks the class. */
  private static Object damaged(Expression parse, Random random) {
    UTF8String json = UTF8String.fromString(JsonSamples.any(random));
    Object variant = parse.eval(new GenericInternalRow(new Object[] {json}));
    if (variant != null) {
      String getter = random.nextInt(4) == 0 ? "getMetadata" : "getValue";
      byte[] bytes =
          (byte[])
              ReflectionSupport.invokeMethod(
                  ReflectionSupport.findMethod(variant.getClass(), getter).get(), variant);
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    }
    return variant;
  }

  private static String large(Random random) {
    String text = '"' + "x".repeat(60 + random.nextInt(8)) + '"';
    return IntStream.range(0, List.of(31, 32, 33, 255, 256, 257, 1200).get(random.nextInt(7)))
        .mapToObj(
            i ->
                "\"field%d\":[%s1]"
                    .formatted(i, (text + ",").repeat(i == 31 ? 253 + random.nextInt(6) : 1)))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static KernelAssert over(String call, int count, Function<Random, String> records) {
    return assertThatKernel(call, "s STRING")
        .over(count, random -> new Object[] {records.apply(random)});
  }
}
