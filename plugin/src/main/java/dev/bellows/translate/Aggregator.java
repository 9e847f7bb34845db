package dev.bellows.translate;

import static dev.bellows.engine.plan.AggregateFunction.COUNT;
import static dev.bellows.engine.plan.AggregateFunction.SUM;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Decimal;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.Window;
import dev.bellows.engine.plan.WindowFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * One of Spark's aggregate functions in the engine. Its buffer has Spark's layout, so native and
 * replayed tasks can feed the same final aggregate.
 */
interface Aggregator {
  /** The one value that it takes from each row. */
  default Scalar argument(Expression function, Expressions scope) {
    return AggregateTable.argument(function, scope);
  }

  /** From a value to the buffer. Except to a {@link Choice}, a null value counts as no row. */
  List<Scalar> update(Scalar value, Measures measures);

  /** From many buffers to one. */
  List<Scalar> merge(List<Scalar> buffer, Measures measures);

  default Scalar evaluate(List<Scalar> buffer) {
    return buffer.get(0);
  }

  /** From a value straight to the result. */
  default Scalar complete(Scalar value, Measures measures) {
    return evaluate(update(value, measures));
  }

  /** From many buffers straight to the result. */
  default Scalar finish(List<Scalar> buffer, Measures measures) {
    return evaluate(merge(buffer, measures));
  }

  /** Over a frame that moves, or over a whole partition unless {@link #needsGroups}. */
  default Scalar overFrame(Scalar value, Window frame) {
    return complete(value, frame::over);
  }

  /** Whether a whole partition is better taken as a group, whose result its rows then join. */
  default boolean needsGroups() {
    return false;
  }

  /** Over a whole partition that is taken as a group. */
  default Scalar overPartition(Scalar value, Measures measures) {
    return complete(value, measures);
  }

  /** The buffer is the count. */
  record Counting() implements Aggregator {
    @Override
    public List<Scalar> update(Scalar value, Measures measures) {
      boolean everyRow =
          value.substrait().hasLiteral() && !value.substrait().getLiteral().hasNull();
      return List.of(
          everyRow ? measures.add(COUNT, Simple.INT64) : measures.add(COUNT, Simple.INT64, value));
    }

    @Override
    public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
      return List.of(total(buffer.get(0), Simple.INT64, measures));
    }
  }

  /** The buffer is the result so far, or null. */
  record Folding(AggregateFunction function, ValueType type) implements Aggregator {
    @Override
    public List<Scalar> update(Scalar value, Measures measures) {
      return List.of(measures.add(function, type, type.isInteger() ? value : value.cast(type)));
    }

    @Override
    public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
      return update(buffer.get(0), measures);
    }
  }

  /** The buffer is the sum, which is null after an overflow, and whether it is still empty. */
  record DecimalSum(ValueType type) implements Aggregator {
    @Override
    public List<Scalar> update(Scalar value, Measures measures) {
      Scalar sum = complete(value, measures);
      return List.of(orZero(sum), Scalar.test(ScalarFunction.IS_NULL, sum));
    }

    @Override
    public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
      return update(
          Scalar.choose(buffer.get(1), Conditions.nullOf(type), unlessOverflowed(buffer.get(0))),
          measures);
    }

    @Override
    public Scalar evaluate(List<Scalar> buffer) {
      return Scalar.choose(buffer.get(1), Conditions.nullOf(type), buffer.get(0));
    }

    @Override
    public Scalar complete(Scalar value, Measures measures) {
      return measures.add(SUM, type, value);
    }
  }

  /** The buffer is the sum, which is null after an overflow, and the count. */
  record Mean(ValueType sumType, ValueType type) implements Aggregator {
    private static final Decimal COUNT_AS_DECIMAL = new Decimal(20, 0);

    @Override
    public List<Scalar> update(Scalar value, Measures measures) {
      Scalar summand = sumType instanceof Decimal ? value : value.cast(sumType);
      return List.of(total(summand, sumType, measures), measures.add(COUNT, Simple.INT64, value));
    }

    @Override
    public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
      return List.of(
          total(unlessOverflowed(buffer.get(0)), sumType, measures),
          total(buffer.get(1), Simple.INT64, measures));
    }

    @Override
    public Scalar evaluate(List<Scalar> buffer) {
      Scalar count = Arithmetic.nullIfZero(buffer.get(1));
      return Scalar.call(
          ScalarFunction.DIVIDE,
          type,
          buffer.get(0),
          count.cast(type instanceof Decimal ? COUNT_AS_DECIMAL : type));
    }
  }

  /** The first or last value. The buffer is that value, and whether there was one. */
  record Choice(AggregateFunction function, Window.Nulls nulls, Scopes scopes)
      implements Aggregator {
    @Override
    public List<Scalar> update(Scalar value, Measures measures) {
      Measures rows =
          nulls == Window.Nulls.IGNORE
              ? measures.where(Scalar.test(ScalarFunction.IS_NOT_NULL, value))
              : measures;
      return buffer(value, rows);
    }

    @Override
    public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
      return buffer(buffer.get(0), measures.where(buffer.get(1)));
    }

    @Override
    public Scalar overFrame(Scalar value, Window frame) {
      boolean isFirst = function == AggregateFunction.FIRST;
      return frame.over(
          isFirst ? WindowFunction.FIRST_VALUE : WindowFunction.LAST_VALUE,
          nulls,
          value.type(),
          value);
    }

    private List<Scalar> buffer(Scalar value, Measures rows) {
      Scalar zero = Scalar.of(new Constant(Simple.INT64, 0));
      return List.of(
          scopes.chosen(value, exact -> rows.add(function, exact.type(), exact)),
          Scalar.test(ScalarFunction.GREATER, rows.add(COUNT, Simple.INT64), zero));
    }
  }

  static List<Scalar> parts(Scalar struct) {
    return IntStream.range(0, struct.type().parts().size()).mapToObj(struct::part).toList();
  }

  private static Scalar total(Scalar value, ValueType type, Measures measures) {
    return orZero(measures.add(SUM, type, value));
  }

  static Scalar orZero(Scalar value) {
    Scalar zero = Scalar.of(new Constant(value.type(), BigDecimal.ZERO));
    return Scalar.call(ScalarFunction.COALESCE, value.type(), value, zero);
  }

  // Only a replayed task leaves such a buffer, and only Spark knows what follows from it.
  private static Scalar unlessOverflowed(Scalar sum) {
    return Scalar.call(
        ScalarFunction.FAIL_IF, sum.type(), Scalar.test(ScalarFunction.IS_NULL, sum), sum);
  }
}
