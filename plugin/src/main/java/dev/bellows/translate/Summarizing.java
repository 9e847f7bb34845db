package dev.bellows.translate;

import dev.bellows.aggregate.Accumulator;
import dev.bellows.aggregate.GroupKernel;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.Window;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * An aggregate whose values or buffers the engine gathers in a list for each group, and of which an
 * {@link Accumulator} makes a buffer or the result.
 */
abstract class Summarizing implements Aggregator {
  /** A list for each row of a longer frame would take more than Spark's code does. */
  private static final int MAX_FRAME_ROWS = 1024;

  final Scopes scopes;
  private final Expression call;
  private final Accumulator.Factory factory;

  Summarizing(Expression call, Accumulator.Factory factory, Scopes scopes) {
    this.call = call;
    this.factory = factory;
    this.scopes = scopes;
  }

  /** The function with no tie to its plan: a column for its value, and its constants computed. */
  static <E extends Expression> E bound(E call, Class<E> kind) {
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : Trees.children((Expression) call)) {
      arguments.add(
          argument.foldable() && !arguments.isEmpty()
              ? new Literal(argument.eval(InternalRow.empty()), argument.dataType())
              : new BoundReference(arguments.size(), argument.dataType(), true));
    }
    return kind.cast(call.withNewChildren(Scala.seq(arguments)));
  }

  /** Gives a list of what the accumulator takes as values. */
  abstract Scalar gather(Scalar value, Measures measures);

  /** The columns of Spark's buffer as the bytes that the accumulator takes. */
  Scalar asBytes(List<Scalar> buffer) {
    return buffer.get(0);
  }

  /** The type in which the accumulator gives its buffer. A struct has a field for each column. */
  ValueType bufferType() {
    return Simple.BINARY;
  }

  @Override
  public final List<Scalar> update(Scalar value, Measures measures) {
    return buffer(gather(value, measures), GroupKernel.Input.VALUES, measures);
  }

  @Override
  public final List<Scalar> merge(List<Scalar> buffer, Measures measures) {
    return buffer(gatherBuffers(buffer, measures), GroupKernel.Input.BUFFERS, measures);
  }

  @Override
  public final Scalar complete(Scalar value, Measures measures) {
    return result(gather(value, measures), GroupKernel.Input.VALUES, measures);
  }

  @Override
  public final Scalar finish(List<Scalar> buffer, Measures measures) {
    return result(gatherBuffers(buffer, measures), GroupKernel.Input.BUFFERS, measures);
  }

  @Override
  public final Scalar overFrame(Scalar value, Window frame) {
    if (!WindowAggregate.hasAtMost(frame, MAX_FRAME_ROWS)) {
      throw new UnsupportedPlanException(
          call.prettyName()
              + " over a moving frame that may hold over "
              + MAX_FRAME_ROWS
              + " rows");
    }
    return complete(value, frame::over);
  }

  @Override
  public final boolean needsGroups() {
    return true;
  }

  private Scalar gatherBuffers(List<Scalar> buffer, Measures measures) {
    return measures.add(
        AggregateFunction.LIST, new ValueType.ListOf(Simple.BINARY), asBytes(buffer));
  }

  private List<Scalar> buffer(Scalar list, GroupKernel.Input input, Measures measures) {
    GroupKernel kernel = new GroupKernel(factory, input, GroupKernel.Output.BUFFER);
    Scalar buffer = measures.oncePerGroup(scopes.callKernel(kernel, List.of(list), bufferType()));
    return buffer.type() instanceof ValueType.Struct ? Aggregator.parts(buffer) : List.of(buffer);
  }

  private Scalar result(Scalar list, GroupKernel.Input input, Measures measures) {
    GroupKernel kernel = new GroupKernel(factory, input, GroupKernel.Output.RESULT);
    return measures.oncePerGroup(
        scopes.callKernel(kernel, List.of(list), Types.of(call.dataType())));
  }
}
