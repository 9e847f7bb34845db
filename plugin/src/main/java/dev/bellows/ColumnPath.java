package dev.bellows;

import dev.bellows.interop.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.AttributeNameParser$;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** A column, a field of a struct or an entry of a map, written as {@code b.c1} or {@code m.1}. */
final class ColumnPath {
  private ColumnPath() {}

  static Column resolve(Dataset<?> rows, String path) {
    // A column's own name may have dots in it.
    List<String> steps = List.of(rows.columns()).contains(path) ? List.of(path) : steps(path);
    StructField top = field(rows.schema(), steps.get(0), path, rows);
    Column column = rows.col(QuotingUtils.quoteIdentifier(top.name()));
    DataType type = top.dataType();
    for (String step : steps.subList(1, steps.size())) {
      if (type instanceof StructType struct) {
        StructField field = field(struct, step, path, rows);
        column = column.getField(field.name());
        type = field.dataType();
      } else if (type instanceof MapType map) {
        column = functions.try_element_at(column, key(map, step, path, rows));
        type = map.valueType();
      } else {
        throw unknown(path, "a value of type %s has no %s".formatted(type.sql(), step));
      }
    }
    return column;
  }

  private static List<String> steps(String path) {
    try {
      return Scala.list(AttributeNameParser$.MODULE$.parseAttributeName(path));
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      throw unknown(path, "its dots or backticks are out of place");
    }
  }

  private static StructField field(StructType struct, String name, String path, Dataset<?> rows) {
    SQLConf conf = rows.sparkSession().sessionState().conf();
    List<StructField> found =
        Arrays.stream(struct.fields())
            .filter(field -> (Boolean) conf.resolver().apply(field.name(), name))
            .toList();
    if (found.size() != 1) {
      throw unknown(
          path,
          "%s is %s among %s"
              .formatted(
                  name,
                  found.isEmpty() ? "not" : "more than once",
                  String.join(", ", struct.fieldNames())));
    }
    return found.get(0);
  }

  private static Column key(MapType map, String text, String path, Dataset<?> rows) {
    Option<String> zone =
        Option.apply(rows.sparkSession().sessionState().conf().sessionLocalTimeZone());
    Cast key =
        new Cast(
            new Literal(UTF8String.fromString(text), DataTypes.StringType),
            map.keyType(),
            zone,
            EvalMode.TRY());
    if (!key.checkInputDataTypes().isSuccess() || key.eval(null) == null) {
      throw unknown(path, "%s is no key of type %s".formatted(text, map.keyType().sql()));
    }
    return functions.lit(text).cast(map.keyType());
  }

  private static IllegalArgumentException unknown(String path, String reason) {
    return new IllegalArgumentException("Cannot find '" + path + "': " + reason + ".");
  }
}
