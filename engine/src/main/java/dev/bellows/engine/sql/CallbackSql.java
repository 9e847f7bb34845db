package dev.bellows.engine.sql;

import dev.bellows.engine.plan.ValueType;

/** What queries and the functions that serve their callbacks must agree on. */
public final class CallbackSql {
  private CallbackSql() {}

  /** One function serves all callbacks of a type, since a database cannot drop a function. */
  public static String functionName(ValueType result, boolean isVolatile) {
    return (isVolatile ? "volatile_callback_" : "callback_")
        + Sql.name(heldAs(result))
            .replace("[]", "_list")
            .replace(")", "_end")
            .replaceAll("\\W", "_");
  }

  /** Decimals cross in 8 or 16 bytes, and not in each width that DuckDB has. */
  public static ValueType heldAs(ValueType type) {
    if (type instanceof ValueType.Sequence sequence) {
      return new ValueType.ListOf(heldAs(sequence.element()));
    }
    if (type instanceof ValueType.Struct struct) {
      return new ValueType.Struct(struct.parts().stream().map(CallbackSql::heldAs).toList());
    }
    if (type instanceof ValueType.Decimal decimal) {
      boolean small = decimal.precision() <= ValueType.Decimal.MAX_LONG_PRECISION;
      return new ValueType.Decimal(
          small ? ValueType.Decimal.MAX_LONG_PRECISION : ValueType.Decimal.MAX_PRECISION,
          decimal.scale());
    }
    return type;
  }
}
