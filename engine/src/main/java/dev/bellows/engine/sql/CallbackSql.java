package dev.bellows.engine.sql;

import dev.bellows.engine.plan.ValueType;

/** What queries and the functions that serve their callbacks must agree on. */
public final class CallbackSql {
  private CallbackSql() {}

  /** One function serves all callbacks of a type, since a database cannot drop a function. */
  public static String functionName(ValueType result) {
    return "callback_" + Sql.name(heldAs(result)).replaceAll("\\W", "_");
  }

  /** Decimals cross in 8 or 16 bytes, and not in each width that DuckDB has. */
  public static ValueType heldAs(ValueType type) {
    if (type instanceof ValueType.Decimal decimal) {
      boolean small = decimal.precision() <= ValueType.Decimal.MAX_LONG_PRECISION;
      return new ValueType.Decimal(
          small ? ValueType.Decimal.MAX_LONG_PRECISION : ValueType.Decimal.MAX_PRECISION,
          decimal.scale());
    }
    return type;
  }
}
