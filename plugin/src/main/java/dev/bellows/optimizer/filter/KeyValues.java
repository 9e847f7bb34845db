package dev.bellows.optimizer.filter;

import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Gathers the values of a key column: their range, their members, and a list while they are few.
 */
final class KeyValues implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_LISTED = 20;

  private final KeyMembers members;

  /** Numbers or strings. One more than the most, once there are too many. */
  private final HashSet<Serializable> listed = new HashSet<>();

  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  KeyValues(long rows) {
    members = new KeyMembers(rows);
  }

  /** Strings, and the types whose values are whole numbers. */
  static boolean supports(DataType type) {
    return type instanceof IntegralType
        || List.of(
                DataTypes.DateType,
                DataTypes.TimestampType,
                DataTypes.TimestampNTZType,
                DataTypes.StringType)
            .contains(type)
        || (type instanceof DecimalType decimal
            && decimal.precision() <= Decimal.MAX_LONG_DIGITS());
  }

  KeyValues addAll(Iterator<InternalRow> rows, int column, DataType type) {
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      if (!row.isNullAt(column)) {
        add(row.get(column, type));
      }
    }
    return this;
  }

  KeyValues merge(KeyValues other) {
    members.addAll(other.members);
    listed.addAll(other.listed);
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
    return this;
  }

  KeyMembers members() {
    return members;
  }

  boolean areListed() {
    return listed.size() <= MAX_LISTED;
  }

  /**
   * Comparisons that a scan can use to skip files and row groups. Exact if the values are listed.
   */
  List<Expression> bounds(Attribute key) {
    DataType type = key.dataType();
    if (areListed()) {
      List<Expression> options =
          listed.stream()
              .sorted()
              .filter(value -> !(value instanceof Long number) || clamp(number, type) == number)
              .map(value -> literal(value, type))
              .toList();
      return List.of(options.isEmpty() ? Literal.FalseLiteral() : new In(key, Scala.seq(options)));
    }
    return type instanceof StringType
        ? List.of()
        : List.of(
            new GreaterThanOrEqual(key, literal(clamp(min, type), type)),
            new LessThanOrEqual(key, literal(clamp(max, type), type)));
  }

  private void add(Object value) {
    if (value instanceof UTF8String text) {
      members.add(text);
      if (areListed()) {
        listed.add(text.copy());
      }
      return;
    }
    long number =
        value instanceof Decimal decimal ? decimal.toUnscaledLong() : ((Number) value).longValue();
    members.add(number);
    min = Math.min(min, number);
    max = Math.max(max, number);
    if (areListed()) {
      listed.add(number);
    }
  }

  /** The target's integers may be narrower than the source's. */
  private static long clamp(long number, DataType type) {
    long most =
        type instanceof IntegralType
            ? Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize())
            : Long.MAX_VALUE;
    return Math.max(-most - 1, Math.min(most, number));
  }

  private static Expression literal(Object value, DataType type) {
    if (!(value instanceof Long number)) {
      return new Literal(value, type);
    } else if (type instanceof DecimalType decimal) {
      return new Literal(Decimal.createUnsafe(number, decimal.precision(), decimal.scale()), type);
    }
    return switch (type.defaultSize()) {
      case Byte.BYTES -> new Literal(number.byteValue(), type);
      case Short.BYTES -> new Literal(number.shortValue(), type);
      case Integer.BYTES -> new Literal(number.intValue(), type);
      default -> new Literal(number, type);
    };
  }
}
