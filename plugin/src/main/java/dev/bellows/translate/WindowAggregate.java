package dev.bellows.translate;

import dev.bellows.aggregate.ValueSize;
import dev.bellows.aggregate.VectorTotal;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.Window;
import dev.bellows.engine.plan.WindowFunction;
import io.substrait.proto.JoinRel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;

/**
 * One aggregate over a window.
 *
 * @param value its argument, over the window's input
 */
record WindowAggregate(
    Aggregator aggregator, Scalar value, Window frame, boolean followsOrder, Scopes scopes) {
  /** The engine holds the collections of 2,048 rows at once, outside its memory limit. */
  private static final long MAX_COLLECTION_BYTES = 64 << 10;

  /** Of all moving frames of those rows together. The engine makes several copies of them. */
  private static final long MAX_VECTOR_BYTES = 32 << 20;

  /** A collection of so few values of a fixed size is not measured. */
  private static final int FEW_ROWS = 32;

  /** A value over rows, which may have gained columns for it. */
  record Framed(Relation rows, Scalar value) {}

  static WindowAggregate of(
      AggregateExpression call, Window frame, Expressions scope, Scopes scopes) {
    if (call.isDistinct() || call.filter().isDefined()) {
      throw new UnsupportedPlanException("DISTINCT or FILTER over a window");
    }
    Aggregator aggregator = AggregateTable.of(call.aggregateFunction(), scopes);
    return new WindowAggregate(
        aggregator,
        aggregator.argument(call.aggregateFunction(), scope),
        frame,
        AggregateTable.followsOrder(call),
        scopes);
  }

  static boolean hasAtMost(Window frame, int rows) {
    return frame.unit() == Window.Unit.ROWS
        && frame.start().isPresent()
        && frame.end().isPresent()
        && frame.end().getAsLong() - frame.start().getAsLong() < rows;
  }

  /**
   * Computes calls once for each partition, and adds their values to its rows.
   *
   * @param ties the order of rows that the window's order does not tell apart
   */
  static Relation join(Relation input, List<WindowAggregate> calls, List<Relation.SortKey> ties) {
    Relation rows = input.shared();
    Window window = calls.get(0).frame;
    List<Scalar> keys = window.partitionKeys();
    Grouping partitions =
        new Grouping(
            calls.stream().anyMatch(WindowAggregate::followsOrder)
                ? rows.sort(Stream.concat(window.order().stream(), ties.stream()).toList())
                : rows,
            keys);
    List<Scalar> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(Scalar.field(columns.size(), key.type())));
    calls.forEach(call -> columns.add(call.aggregator.overPartition(call.value, partitions)));
    Relation results = partitions.aggregate().project(columns);
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).aggregator instanceof Collecting) {
        results =
            bounded(
                results, calls.get(i).size(results.field(keys.size() + i)), MAX_COLLECTION_BYTES);
      }
    }
    int width = rows.types().size();
    List<Scalar> matches = new ArrayList<>();
    for (Scalar key : keys) {
      Scalar other = Scalar.field(width + matches.size(), key.type());
      matches.add(Scalar.test(ScalarFunction.NOT_DISTINCT, key, other));
    }
    Relation joined = rows.join(JoinRel.JoinType.JOIN_TYPE_INNER, results, Conditions.all(matches));
    List<Scalar> output = new ArrayList<>(joined.fields());
    output.subList(width, width + keys.size()).clear();
    return joined.project(output);
  }

  /** Whether it is for {@link #join}, and not for {@link #overFrames}. */
  boolean isJoined() {
    return aggregator.needsGroups() && frame.start().isEmpty() && frame.end().isEmpty();
  }

  /** Whether it meets its rows more than once, and so needs an order of them that has no ties. */
  boolean needsPositions(boolean keepsOrder) {
    return isJoined()
        ? keepsOrder || followsOrder
        : isGrowingSet() && frame.unit() == Window.Unit.ROWS;
  }

  /** Whether its value shows the order of rows that tie, though its frame does not count them. */
  boolean listsPeers() {
    return aggregator instanceof Collecting
        && followsOrder
        && !isJoined()
        && frame.unit() == Window.Unit.RANGE;
  }

  /** The rows, which fail the run if the frames with these sizes are too large to hold at once. */
  static Relation withSmallFrames(Relation rows, List<Scalar> sizes, Scopes scopes) {
    return sizes.isEmpty()
        ? rows
        : bounded(
            rows, scopes.callKernel(new VectorTotal(), sizes, Simple.INT64), MAX_VECTOR_BYTES);
  }

  /** If it gathers lists, it adds the column with their bytes to the sizes. */
  Framed overFrames(Relation input, List<Scalar> sizes) {
    boolean hasAnySize = hasAnySize(value.type());
    if (!(aggregator instanceof Collecting || (aggregator instanceof Counts && hasAnySize))) {
      return new Framed(input, aggregator.overFrame(value, frame));
    }
    Framed elements = added(input, value);
    if (isGrowingSet()) {
      elements = withoutRepeats(elements);
    }
    Relation rows = elements.rows;
    if (hasAnySize || !hasAtMost(frame, FEW_ROWS)) {
      Measures measures = frame::over;
      Framed bytes =
          added(rows, measures.add(AggregateFunction.SUM, Simple.INT64, size(elements.value)));
      rows = bounded(bytes.rows, bytes.value, MAX_COLLECTION_BYTES);
      sizes.add(bytes.value);
    }
    return new Framed(rows, aggregator.overFrame(elements.value, frame));
  }

  private static boolean hasAnySize(ValueType type) {
    return type == Simple.STRING
        || type == Simple.BINARY
        || type instanceof ValueType.Sequence
        || type.parts().stream().anyMatch(WindowAggregate::hasAnySize);
  }

  private boolean isGrowingSet() {
    return aggregator instanceof Collecting collecting
        && collecting.isSet()
        && frame.start().isEmpty();
  }

  /** Keeps each value where it is new, and the value after it, which may make Spark's set grow. */
  private Framed withoutRepeats(Framed elements) {
    Scalar element = elements.value;
    List<Scalar> keys = new ArrayList<>(frame.partitionKeys());
    keys.add(element);
    Scalar occurrence = Windows.position(Windows.whole(keys, frame.order()));
    Framed isNew =
        added(
            elements.rows,
            Scalar.choose(
                Scalar.test(ScalarFunction.IS_NOT_NULL, element),
                Scalar.test(ScalarFunction.EQUAL, occurrence, Conditions.integer(1)),
                Conditions.nullOf(Simple.BOOLEAN)));
    Scalar followsNew =
        Windows.whole(frame.partitionKeys(), frame.order())
            .over(
                WindowFunction.LAG,
                Window.Nulls.IGNORE,
                Simple.BOOLEAN,
                isNew.value,
                Conditions.integer(1),
                Conditions.truth(false));
    return added(
        isNew.rows,
        Scalar.choose(
            Conditions.any(List.of(isNew.value, followsNew)),
            element,
            Conditions.nullOf(element.type())));
  }

  private static Framed added(Relation rows, Scalar value) {
    return new Framed(
        Windows.withColumn(rows, value), Scalar.field(rows.types().size(), value.type()));
  }

  private Scalar size(Scalar measured) {
    return scopes.callKernel(new ValueSize(), List.of(measured), Simple.INT64);
  }

  private static Relation bounded(Relation rows, Scalar bytes, long most) {
    Scalar limit = Scalar.of(new Constant(Simple.INT64, most));
    return Windows.failingIf(rows, Scalar.test(ScalarFunction.GREATER, bytes, limit));
  }
}
