package dev.bellows.engine.sql;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Template;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An SQL expression that is safe to embed anywhere. This class is the only way for users' text into
 * a query.
 *
 * @param type the plan's type; a decimal may be held in fewer digits, always at the same scale
 */
public record Sql(String text, ValueType type) {
  private static final String STORED_PREFIX = "s";

  /** The name of a column whose values are read, and not computed. */
  static Sql storedColumn(int number, ValueType type) {
    return new Sql(STORED_PREFIX + number, type);
  }

  static Sql computedColumn(int number, ValueType type) {
    return new Sql("c" + number, type);
  }

  // Every other expression ends in a parenthesis.
  boolean isColumn() {
    return !text.endsWith(")");
  }

  /** DuckDB skips a computation whose inputs have no nulls, though an overflow is Spark's null. */
  String evaluated() {
    return type instanceof ValueType.Nested || (isColumn() && text.startsWith(STORED_PREFIX))
        ? text
        : "greatest(" + text + ")";
  }

  /** A string literal. A NUL would end the parser's input, so it is spelled as a call. */
  public static String quote(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  static Sql of(Constant constant) {
    ValueType type = constant.type();
    Object value = constant.value();
    if (value == null) {
      return cast("NULL", type);
    }
    if (value instanceof BigDecimal decimal) {
      return cast(quote(decimal.toPlainString()), type);
    }
    return switch ((Simple) type) {
      case STRING -> cast(quote((String) value), type);
      case BINARY -> new Sql("unhex('" + HexFormat.of().formatHex((byte[]) value) + "')", type);
      case DATE ->
          new Sql("(DATE '1970-01-01' + " + cast("'" + value + "'", Simple.INT32) + ")", type);
      case TIMESTAMP ->
          new Sql("make_timestamp(" + cast("'" + value + "'", Simple.INT64) + ")", type);
      default -> cast(quote(value.toString()), type);
    };
  }

  static Sql cast(String text, ValueType type) {
    return new Sql("CAST(" + text + " AS " + name(type) + ")", type);
  }

  /** Spells a call of a function that has a template. */
  static Sql fill(
      Template template, ValueType type, List<Sql> arguments, String orderBy, String clause) {
    String text =
        template.fill(
            arguments.stream().map(Sql::text).toList(),
            hole -> hole.equals("type") ? name(type) : hole.equals("order") ? orderBy : clause);
    return new Sql(text, type);
  }

  /** A value that fails the run when a row reaches it. */
  static String failure(String message) {
    return "error(" + quote(message) + ")";
  }

  static String join(String separator, List<Sql> parts) {
    return parts.stream().map(Sql::text).collect(Collectors.joining(separator));
  }

  /** Fields are named by their positions. */
  static String struct(List<String> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> "f" + i + " := " + fields.get(i))
        .collect(Collectors.joining(", ", "struct_pack(", ")"));
  }

  public static String name(ValueType type) {
    if (type instanceof ValueType.Sequence sequence) {
      return name(sequence.element()) + "[]";
    }
    if (type instanceof ValueType.Struct struct) {
      return IntStream.range(0, struct.parts().size())
          .mapToObj(i -> "f" + i + " " + name(struct.parts().get(i)))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    if (type instanceof ValueType.Decimal decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch ((Simple) type) {
      case INT8 -> "TINYINT";
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case STRING -> "VARCHAR";
      case BINARY -> "BLOB";
      case BOOLEAN, FLOAT, DOUBLE, DATE, TIMESTAMP -> type.toString();
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
