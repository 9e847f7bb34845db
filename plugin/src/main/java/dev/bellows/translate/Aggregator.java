package dev.bellows.translate;

import static dev.bellows.engine.plan.AggregateFunction.COUNT;
import static dev.bellows.engine.plan.AggregateFunction.SUM;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Decimal;
import dev.bellows.engine.plan.ValueType.Simple;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;

/**
 * One of Spark's aggregate functions in the engine. Its buffer has Spark's layout, so native and
 * replayed tasks can feed the same final aggregate.
 */
sealed interface Aggregator {
  /** From a value to the buffer. A null value counts as no row. */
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

  static Aggregator of(Expression function) {
    if (function instanceof Count) {
      return new Counting();
    }
    if (function instanceof Min || function instanceof Max) {
      return new Folding(
          function instanceof Min ? AggregateFunction.MIN : AggregateFunction.MAX,
          Types.of(function.dataType()));
    }
    if (function instanceof Sum sum) {
      ValueType type = Types.of(sum.dataType());
      boolean wraps = Arithmetic.wraps(sum.evalContext().evalMode()) && type.isInteger();
      return type instanceof Decimal
          ? new DecimalSum(type)
          : new Folding(wraps ? AggregateFunction.WRAPPING_SUM : SUM, type);
    }
    if (function instanceof Average average) {
      return new Mean(Types.of(average.sumDataType()), Types.of(average.dataType()));
    }
    throw new UnsupportedPlanException("the aggregate " + function.prettyName());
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

  private static Scalar total(Scalar value, ValueType type, Measures measures) {
    return orZero(measures.add(SUM, type, value));
  }

  private static Scalar orZero(Scalar value) {
    Scalar zero = Scalar.of(new Constant(value.type(), BigDecimal.ZERO));
    return Scalar.call(ScalarFunction.COALESCE, value.type(), value, zero);
  }

  // Only a replayed task leaves such a buffer, and only Spark knows what follows from it.
  private static Scalar unlessOverflowed(Scalar sum) {
    return Scalar.call(
        ScalarFunction.FAIL_IF, sum.type(), Scalar.test(ScalarFunction.IS_NULL, sum), sum);
  }
}
