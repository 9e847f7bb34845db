package dev.bellows.translate;

import com.google.common.base.CharMatcher;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ListFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.collection.MapBuilding;
import dev.bellows.kernel.collection.Searching;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CreateMap;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapConcat;
import org.apache.spark.sql.catalyst.expressions.MapEntries;
import org.apache.spark.sql.catalyst.expressions.MapFromArrays;
import org.apache.spark.sql.catalyst.expressions.MapFromEntries;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.StringToMap;
import org.apache.spark.sql.types.MapType;

/** The functions that make maps and take them apart. */
final class MapFunctions {
  private static final CharMatcher SPECIAL_IN_PATTERNS = CharMatcher.anyOf("\\^$.|?*+()[]{}");

  private MapFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(CreateMap.class)
        .kernel(call -> MapBuilding.ofPairs(map(call)))
        .example("map('a', i, 'b', n)");
    table
        .add(MapFromArrays.class)
        .kernel(call -> MapBuilding.ofArrays(map(call)))
        .signature("map: map_from_arrays({$strings, $ints;map_keys($map), array(1, 2)})")
        .example("map_from_arrays(map_keys(dict), map_values(dict))");
    table
        .add(MapFromEntries.class)
        .kernel(call -> MapBuilding.ofEntries(map(call)))
        .signature("map: map_from_entries(transform($structs, e -> struct(e.s, e.n)))")
        .example("map_from_entries(map_entries(dict))");
    table
        .add(MapConcat.class)
        .kernel(call -> MapBuilding.concat(map(call)))
        .signature("map: map_concat($map, $map)")
        .example("map_concat(dict, map('another key', n))");
    table
        .add(StringToMap.class)
        .kernel(MapFunctions::ofText)
        .signature("map: try_cast(str_to_map($string{;, ' ';, 'a', 'b'}) AS MAP<STRING, INT>)")
        .example("str_to_map(url, '&', '=')");
    table
        .add(MapEntries.class)
        .engine(MapFunctions::entries)
        .forAnyType()
        .cannotFail()
        .signature(
            "structs: transform(map_entries($map), e -> named_struct('n', e.value, 's', e.key))")
        .example("map_entries(dict)");
    table
        .add(MapKeys.class)
        .engine((call, scope) -> Extractions.fieldOfEach(entries(call, scope), 0))
        .forAnyType()
        .cannotFail()
        .signature("strings: map_keys($map)", "bool: map_contains_key($map, $string)")
        .example("map_keys(dict)");
    table
        .add(MapValues.class)
        .engine((call, scope) -> Extractions.fieldOfEach(entries(call, scope), 1))
        .forAnyType()
        .cannotFail()
        .signature("ints: map_values($map)")
        .example("map_values(dict)");
    table
        .add(GetMapValue.class)
        .kernel(MapFunctions::lookUp)
        .cannotFail()
        .signature("int: map('a', 1, '', 2)[$string]")
        .example("dict[t]", "map(1, 'one', 2, 'two', 3, 'three', 5, 'five')[n]");
    table
        .add(ElementAt.class)
        .when(call -> call.left().dataType() instanceof MapType)
        .kernel(MapFunctions::lookUp)
        .cannotFail()
        .signature("int: {element_at;try_element_at}($map, $string)");
  }

  private static Scalar entries(Expression call, Expressions scope) {
    Scalar map = scope.translate(call.children().head());
    return Scalar.call(ListFunction.ENTRIES, new ValueType.ListOf(map.type().parts().get(0)), map);
  }

  private static Kernel lookUp(Expression call) {
    Expression map = call.children().head();
    return Searching.lookUp(map(map), map instanceof Literal);
  }

  private static Kernel ofText(StringToMap call) {
    String reason = "str_to_map with a delimiter that is not plain, constant text";
    for (Expression delimiter : List.of(call.pairDelim(), call.keyValueDelim())) {
      String pattern = Constants.text(delimiter, reason);
      if (pattern.isEmpty() || SPECIAL_IN_PATTERNS.matchesAnyOf(pattern)) {
        throw new UnsupportedPlanException(reason);
      }
    }
    return MapBuilding.ofText(map(call));
  }

  private static ValueType.MapOf map(Expression value) {
    return (ValueType.MapOf) Types.of(value.dataType());
  }
}
