package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.interop.Trees;
import dev.bellows.interop.TypeShim;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.json.FromJson;
import dev.bellows.kernel.json.JsonArrayLength;
import dev.bellows.kernel.json.JsonExtraction;
import dev.bellows.kernel.json.JsonKeys;
import dev.bellows.kernel.json.JsonMembers;
import dev.bellows.kernel.json.ToJson;
import dev.bellows.kernel.variant.ParseJson;
import dev.bellows.kernel.variant.VariantExtraction;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.JsonObjectKeys;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.LengthOfJsonArray;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StructsToJson;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.Product;
import scala.collection.immutable.Map;

/** Functions of JSON and variants. Spark 4 replaces some of them with calls of methods. */
final class JsonFunctions {
  private static final String PACKAGE = "org.apache.spark.sql.catalyst.expressions.";
  private static final String JSON_METHODS = PACKAGE + "json.JsonExpressionUtils";
  private static final String VARYING_PATH = "a path that is not a constant";

  private JsonFunctions() {}

  static void addTo(FunctionEntries table) {
    addReaders(table);
    addWriters(table);
    addVariants(table);
  }

  private static void addReaders(FunctionEntries table) {
    table
        .add(GetJsonObject.class)
        .kernel(call -> new JsonExtraction(Constants.text(call.path(), VARYING_PATH)))
        .cannotFailIf(JsonFunctions::hasSmallIndexes)
        .signature(
            "string: get_json_object({$json;$json;$string},"
                + " {'$.n';'$.s';'$.o.s';'$[0]';'$[*].n';'$.a[1].n';'$'})")
        .example("get_json_object(json, '$.user.city')", "get_json_object(json, '$.tags')");
    table
        .add(JsonToStructs.class)
        .kernel(FromJson::new)
        .signature(
            "struct: from_json({$json;$json;$string;to_json($struct)}, 'n INT, s STRING')",
            "structs: from_json({$json;to_json($structs)}, 'ARRAY<STRUCT<n: INT, s: STRING>>')",
            "ints: from_json({$json;to_json($ints)}, 'ARRAY<INT>')",
            "map: from_json(to_json($map), 'MAP<STRING, INT>')")
        .example(
            "from_json(json, 'id LONG, name STRING, price DOUBLE, tags ARRAY<STRING>,"
                + " user STRUCT<id: INT, city: STRING>, note STRING')",
            "from_json(json, 'MAP<STRING, STRING>')");
    table.add(JsonTuple.class).kernel(JsonFunctions::tuple).cannotFail();
    table
        .add(LengthOfJsonArray.class)
        .kernel(call -> new JsonArrayLength())
        .cannotFail()
        .signature("int: json_array_length({$json;$string})")
        .example("json_array_length(concat('[', json, ']'))");
    table
        .addStaticInvoke(JSON_METHODS, "lengthOfJsonArray")
        .named("json_array_length")
        .kernel(call -> new JsonArrayLength())
        .cannotFail();
    table
        .add(JsonObjectKeys.class)
        .kernel(call -> new JsonKeys())
        .cannotFail()
        .signature("strings: json_object_keys({$json;$string})")
        .example("json_object_keys(json)");
    table
        .addStaticInvoke(JSON_METHODS, "jsonObjectKeys")
        .named("json_object_keys")
        .kernel(call -> new JsonKeys())
        .cannotFail();
  }

  private static void addWriters(FunctionEntries table) {
    table
        .add(StructsToJson.class)
        .kernel(call -> new ToJson(call.child().dataType(), call.options(), call.timeZoneId()))
        .signature("string: to_json({$struct;$map;$structs;$doubles;named_struct('x', $any)})")
        .example("to_json(pairs)", "to_json(struct(l, s, m, z, ts, strings))");
    table
        .addInvoke(PACKAGE + "json.StructsToJsonEvaluator", "evaluate")
        .named("to_json")
        .kernel(JsonFunctions::toJson);
  }

  private static void addVariants(FunctionEntries table) {
    table
        .addStaticInvoke(PACKAGE + "variant.VariantExpressionEvalUtils", "parseJson")
        .named("parse_json", "try_parse_json")
        .forAnyType()
        .kernel(
            call ->
                new ParseJson(
                    Constants.value(
                        KernelCalls.arguments(call).get(2), Boolean.class, "parse_json")));
    table
        .add(PACKAGE + "variant.VariantGet")
        .named("variant_get", "try_variant_get")
        .forAnyType()
        .kernel(call -> extraction(Constants.text(Trees.children(call).get(1), VARYING_PATH), call))
        .signature(
            "int: {try_;}variant_get(try_parse_json($json), {'$.n';'$[1]';'$.a[1].n'}, 'int')",
            "double: try_variant_get(try_parse_json($json), {'$.n';'$.s'}, 'double')",
            "string: variant_get(try_parse_json($json), {'$.n';'$.s';'$.o';'$'}, 'string')",
            "long: try_cast(variant_get(try_parse_json($json), '$.n') AS BIGINT)");
    table
        .add(Cast.class)
        .when(call -> TypeShim.isVariant(call.child().dataType()))
        .forAnyType()
        .kernel(JsonFunctions::variantCast);
  }

  /** Spark fails on an index that does not fit in a long. */
  private static boolean hasSmallIndexes(GetJsonObject call) {
    return call.path() instanceof Literal path
        && !String.valueOf(path.value()).matches("(?s).*\\d{19}.*");
  }

  private static Kernel tuple(JsonTuple call) {
    List<String> names =
        Trees.children(call).stream()
            .skip(1)
            .map(name -> Constants.text(name, "json_tuple of a name that is not a constant"))
            .toList();
    return new JsonMembers(names);
  }

  /** Spark 3.5 lacks the evaluator's class, whose fields are its options, a type and a zone. */
  @SuppressWarnings("unchecked")
  private static Kernel toJson(Invoke call) {
    Product evaluator = Constants.value(call.targetObject(), Product.class, "to_json");
    return new ToJson(
        (DataType) evaluator.productElement(1),
        (Map<String, String>) evaluator.productElement(0),
        (Option<String>) evaluator.productElement(2));
  }

  private static Kernel variantCast(Cast call) {
    if (TypeShim.isVariant(call.dataType())) {
      throw Types.unsupported(call.dataType());
    }
    return extraction("$", call);
  }

  private static Kernel extraction(String path, Expression call) {
    return new VariantExtraction(path, call.dataType(), ((TimeZoneAwareExpression) call).zoneId());
  }
}
