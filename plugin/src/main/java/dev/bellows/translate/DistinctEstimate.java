package dev.bellows.translate;

import dev.bellows.aggregate.RegisterRank;
import dev.bellows.aggregate.SketchAccumulator;
import dev.bellows.aggregate.SparseWords;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.Scala;
import dev.bellows.plan.UserCode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** {@code approx_count_distinct}. The buffer is the words of Spark's sketch, each a column. */
final class DistinctEstimate extends Summarizing {
  /** A relative error of 1%, whose sketch has 1,639 columns. */
  private static final int MAX_PRECISION = 14;

  private final int precision;
  private final int words;
  private final boolean takesHashes;

  private DistinctEstimate(
      HyperLogLogPlusPlus call, SketchAccumulator.Factory factory, Scopes scopes) {
    super(call, factory, scopes);
    precision = factory.precision();
    words = call.aggBufferAttributes().size();
    DataType type = call.child().dataType();
    takesHashes = !Types.isComparable(type) || !RegisterRank.hashes(Types.of(type));
    if (precision > MAX_PRECISION) {
      throw new UnsupportedPlanException("approx_count_distinct with an error under 1%");
    }
    // Spark's sketch and its function do not hash these alike.
    if (Types.holdsOpaque(type)
        || type.existsRecursively(part -> part instanceof StringType && !Types.isPlain(part))) {
      throw new UnsupportedPlanException("approx_count_distinct of " + type.simpleString());
    }
  }

  static DistinctEstimate of(HyperLogLogPlusPlus call, Scopes scopes) {
    return new DistinctEstimate(call, new SketchAccumulator.Factory(call.relativeSD()), scopes);
  }

  @Override
  public Scalar argument(Expression function, Expressions scope) {
    Expression value = function.children().head();
    if (!takesHashes) {
      return scope.translate(value);
    }
    Expression hash = new XxHash64(Scala.seq(List.of(value)), RegisterRank.SEED);
    if (UserCode.isIn(value)) {
      throw new UnsupportedPlanException(
          "approx_count_distinct of a user's function that gives "
              + value.dataType().simpleString());
    }
    return scope.translate(new If(new IsNull(value), new Literal(null, DataTypes.LongType), hash));
  }

  @Override
  Scalar gather(Scalar value, Measures measures) {
    Scalar rank =
        scopes.callKernel(new RegisterRank(precision, takesHashes), List.of(value), Simple.INT32);
    return measures.add(AggregateFunction.EACH_VALUE, new ValueType.ListOf(Simple.INT32), rank);
  }

  @Override
  Scalar asBytes(List<Scalar> buffer) {
    return scopes.callKernel(new SparseWords(), buffer, Simple.BINARY);
  }

  @Override
  ValueType bufferType() {
    return new ValueType.Struct(Collections.nCopies(words, Simple.INT64));
  }
}
