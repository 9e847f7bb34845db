package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.sql.CallbackSql;
import dev.bellows.engine.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.duckdb.DuckDBConnection;
import org.duckdb.RawScalarFunction;
import org.jspecify.annotations.Nullable;

/** Leads one database's calls to the callbacks of the run that is using it. */
final class Callbacks {
  private final DuckDBConnection database;
  private final Set<String> registered = new HashSet<>();
  private volatile List<Callback> current = List.of();
  private volatile @Nullable Throwable failure;

  Callbacks(DuckDBConnection database) {
    this.database = database;
  }

  void use(List<Callback> callbacks) throws SQLException {
    current = callbacks;
    failure = null;
    for (Callback callback : callbacks) {
      for (boolean isVolatile : List.of(false, true)) {
        String name = CallbackSql.functionName(callback.resultType(), isVolatile);
        if (registered.add(name)) {
          RawScalarFunction.register(
              database, name, logicalType(callback.resultType()), isVolatile, this::call);
        }
      }
    }
  }

  /** DuckDB keeps at best the text of what a callback threw. */
  @Nullable Throwable failure() {
    return failure;
  }

  private void call(
      int rows, List<RawScalarFunction.Vector> inputs, RawScalarFunction.Vector output) {
    try {
      Callback callback =
          current.get((int) argument(inputs.get(0), ValueType.Simple.INT32, rows).bits(0));
      List<CallbackVector> arguments = new ArrayList<>();
      for (ValueType type : callback.argumentTypes()) {
        arguments.add(argument(inputs.get(1 + arguments.size()), type, rows));
      }
      CallbackVector result =
          CallbackVector.result(new EngineVectorMemory(output), callback.resultType(), rows);
      callback.apply(rows, arguments, result);
      result.finish();
    } catch (Throwable e) {
      failure = e;
      throw e;
    }
  }

  private static CallbackVector argument(RawScalarFunction.Vector input, ValueType type, int rows) {
    return CallbackVector.argument(new EngineVectorMemory(input), type, rows);
  }

  private static RawScalarFunction.Type logicalType(ValueType type) {
    if (type instanceof ValueType.Sequence sequence) {
      return RawScalarFunction.Type.list(logicalType(sequence.element()));
    }
    if (type instanceof ValueType.Struct struct) {
      return RawScalarFunction.Type.struct(
          struct.parts().stream().map(Callbacks::logicalType).toList());
    }
    return CallbackSql.heldAs(type) instanceof ValueType.Decimal decimal
        ? RawScalarFunction.Type.decimal(decimal.precision(), decimal.scale())
        : RawScalarFunction.Type.named(Sql.name(type));
  }
}
