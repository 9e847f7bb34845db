package dev.bellows.engine.sql;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Template;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.WindowFunction;
import io.substrait.proto.Expression.WindowFunction.Bound;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** DuckDB's spelling of each aggregate and window function. */
final class AggregateSql {
  private AggregateSql() {}

  /**
   * Spells one call.
   *
   * @param orderBy the order of the input, if it has one
   * @param clause a {@code FILTER} or {@code OVER}, or nothing
   */
  static Sql aggregate(
      AggregateFunction function,
      ValueType type,
      List<Sql> arguments,
      String orderBy,
      String clause) {
    Optional<Template> template = function.definition().template();
    if (template.isPresent()) {
      return Sql.fill(template.get(), type, arguments, orderBy, clause);
    }
    String call = "(" + Sql.join(", ", arguments) + ")" + clause;
    String text =
        switch (function) {
          case COUNT ->
              "count(" + (arguments.isEmpty() ? "*" : arguments.get(0).evaluated()) + ")" + clause;
          case WRAPPING_SUM -> FunctionSql.lowBits("sum" + call, type);
          case FIRST, LAST -> choice(function, arguments.get(0), orderBy, clause);
          case MIN_BY -> extremeBy("arg_min_null", arguments.get(0), arguments.get(1), clause);
          case MAX_BY -> extremeBy("arg_max_null", arguments.get(0), arguments.get(1), clause);
          case MOMENTS -> MomentsSql.ofValues(type, arguments, clause);
          case POOLED_MOMENTS -> MomentsSql.pooled(type, arguments, clause);
          default -> throw new IllegalStateException(function + " has no spelling");
        };
    return new Sql(text, type);
  }

  static Sql window(WindowFunction function, ValueType type, String arguments, String over) {
    return Sql.cast(name(function) + "(" + arguments + ")" + over, type);
  }

  /** {@code side} is the direction in which a missing bound lies. */
  static String bound(Bound bound, String side) {
    return switch (bound.getKindCase()) {
      case PRECEDING -> bound.getPreceding().getOffset() + " PRECEDING";
      case FOLLOWING -> bound.getFollowing().getOffset() + " FOLLOWING";
      case CURRENT_ROW -> "CURRENT ROW";
      case UNBOUNDED, KIND_NOT_SET -> "UNBOUNDED " + side;
    };
  }

  /** By an order, DuckDB would choose a FLOAT through its sort key, which has no -0.0. */
  private static String choice(
      AggregateFunction function, Sql value, String orderBy, String clause) {
    Sql exact =
        value.type().isFloatingPoint() ? Sql.cast(value.text(), ValueType.Simple.DOUBLE) : value;
    return Sql.cast(name(function) + "(" + exact + orderBy + ")" + clause, value.type()).text();
  }

  /** Beside a struct, a bare value could select an overload that converts the key. */
  private static String extremeBy(String function, Sql value, Sql key, String clause) {
    return key.type() instanceof ValueType.Struct
        ? "struct_extract_at(%s(struct_pack(f0 := %s), %s)%s, 1)"
            .formatted(function, value, key, clause)
        : Sql.cast(function + "(" + value + ", " + key + ")" + clause, value.type()).text();
  }

  private static String name(Enum<?> function) {
    return function.name().toLowerCase(Locale.ROOT);
  }
}
