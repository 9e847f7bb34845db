package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.types.DataType;

/**
 * The last step of a pivot, which gets each value once. The buffer has a column for each pivot
 * value, and the result is an array of them.
 */
record Pivoting(List<Scalar> pivotValues, ValueType type) implements Aggregator {
  static Pivoting of(PivotFirst pivot) {
    DataType keyType = pivot.pivotColumn().dataType();
    ValueType key = Types.ofKey(keyType);
    List<Scalar> values = new ArrayList<>();
    Scala.iterator(pivot.pivotColumnValues().iterator())
        .forEachRemaining(value -> values.add(Scalar.of(Types.constant(keyType, value))));
    // Spark finds a value's column in a hash map.
    if (key.isFloatingPoint()
        || key == ValueType.Simple.BINARY
        || values.isEmpty()
        || values.size() != pivot.indexSize()) {
      throw new UnsupportedPlanException("a pivot by these values of " + keyType.simpleString());
    }
    return new Pivoting(values, Types.of(pivot.valueDataType()));
  }

  @Override
  public Scalar argument(Expression function, Expressions scope) {
    return Scalar.struct(scope.arguments(function));
  }

  @Override
  public List<Scalar> update(Scalar pair, Measures measures) {
    return pivotValues.stream()
        .map(
            wanted ->
                last(
                    pair.part(1),
                    measures.where(Scalar.test(ScalarFunction.NOT_DISTINCT, pair.part(0), wanted))))
        .toList();
  }

  @Override
  public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
    return buffer.stream().map(value -> last(value, measures)).toList();
  }

  @Override
  public Scalar evaluate(List<Scalar> buffer) {
    return Scalar.call(ScalarFunction.MAKE_LIST, new ValueType.ListOf(type), buffer);
  }

  private Scalar last(Scalar value, Measures measures) {
    return measures
        .where(Scalar.test(ScalarFunction.IS_NOT_NULL, value))
        .add(AggregateFunction.LAST, type, value);
  }
}
