package dev.bellows.translate;

import dev.bellows.aggregate.Concatenation;
import dev.bellows.aggregate.SetOrder;
import dev.bellows.aggregate.VectorKernel;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.Window;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.types.DataType;

/**
 * {@code collect_list}, {@code collect_set} and {@code listagg}. Spark's buffer is the bytes of a
 * row whose one field is the array so far.
 *
 * @param lastStep makes the result of that array
 */
record Collecting(
    ValueType listType,
    boolean isSet,
    Optional<VectorKernel> lastStep,
    ValueType type,
    Scopes scopes)
    implements Aggregator {
  static Collecting ofList(CollectList call, Scopes scopes) {
    ValueType type = Types.of(withoutNulls(call).dataType());
    return new Collecting(type, false, Optional.empty(), type, scopes);
  }

  static Collecting ofSet(CollectSet call, Scopes scopes) {
    DataType element = withoutNulls(call).child().dataType();
    ValueType key = Types.ofKey(element);
    if (key.isFloatingPoint() || key == ValueType.Simple.BINARY) {
      // Spark's set has its own idea of which of these are equal.
      throw new UnsupportedPlanException("collect_set of " + element.simpleString());
    }
    ValueType type = new ValueType.ListOf(key);
    VectorKernel order = new SetOrder(new CollectSet(new BoundReference(0, element, true)));
    return new Collecting(type, true, Optional.of(order), type, scopes);
  }

  /** Its elements are structs of a value and its sort keys, unless it is its own only key. */
  static Collecting ofListAgg(Collect<?> call, Scopes scopes) {
    ValueType element = Types.of(call.bufferElementType());
    List<Concatenation.SortKey> order = new ArrayList<>();
    for (SortOrder key : sortKeys(call)) {
      Types.ofKey(key.dataType());
      order.add(
          new Concatenation.SortKey(
              element instanceof ValueType.Struct ? order.size() + 1 : 0,
              !key.isAscending(),
              key.nullOrdering() instanceof NullsFirst$));
    }
    Expression second = call.children().apply(1);
    Literal delimiter = new Literal(second.eval(InternalRow.empty()), second.dataType());
    Types.constant(delimiter.dataType(), delimiter.value());
    return new Collecting(
        new ValueType.ListOf(element),
        false,
        Optional.of(new Concatenation(delimiter, order)),
        Types.of(call.dataType()),
        scopes);
  }

  /** Those of a {@code WITHIN GROUP}. */
  static List<SortOrder> sortKeys(Expression call) {
    return Trees.children(call).stream()
        .filter(SortOrder.class::isInstance)
        .map(SortOrder.class::cast)
        .toList();
  }

  /** Its only flag, which Spark 4.1 lacks, is false for {@code RESPECT NULLS}. */
  private static <C extends Collect<?>> C withoutNulls(C call) {
    if (call.productIterator().contains(false)) {
      throw new UnsupportedPlanException(call.prettyName() + " that respects nulls");
    }
    return call;
  }

  @Override
  public Scalar argument(Expression function, Expressions scope) {
    Scalar value = scope.translate(function.children().head());
    ValueType element = listType.parts().get(0);
    if (value.type().equals(element)) {
      return value;
    }
    if (UserCode.isIn(function)) {
      throw new UnsupportedPlanException("a user's function in a sorted " + function.prettyName());
    }
    List<Scalar> fields = new ArrayList<>(List.of(value));
    sortKeys(function).forEach(key -> fields.add(scope.translate(key.child())));
    return Scalar.choose(
        Scalar.test(ScalarFunction.IS_NOT_NULL, value),
        Scalar.struct(fields),
        Conditions.nullOf(element));
  }

  @Override
  public List<Scalar> update(Scalar value, Measures measures) {
    return List.of(Scalar.struct(List.of(collect(value, measures))));
  }

  @Override
  public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
    Scalar part = scopes.opened(buffer.get(0), new ValueType.Struct(List.of(listType))).part(0);
    Scalar all =
        Scalar.call(
            ScalarFunction.FLATTEN,
            listType,
            measures.add(AggregateFunction.LIST, new ValueType.ListOf(listType), part));
    return List.of(Scalar.struct(List.of(orEmpty(isSet ? distinct(all) : all))));
  }

  @Override
  public Scalar evaluate(List<Scalar> buffer) {
    return result(buffer.get(0).part(0));
  }

  @Override
  public Scalar complete(Scalar value, Measures measures) {
    return result(collect(value, measures));
  }

  @Override
  public Scalar overFrame(Scalar value, Window frame) {
    Measures measures = frame::over;
    return result(orEmpty(measures.add(AggregateFunction.NON_NULL_LIST, listType, value)));
  }

  @Override
  public Scalar overPartition(Scalar value, Measures measures) {
    if (!isSet) {
      return complete(value, measures);
    }
    Scalar count = measures.add(AggregateFunction.COUNT, ValueType.Simple.INT64, value);
    return scopes.callKernel(
        lastStep.orElseThrow(), List.of(collect(value, measures), count), type);
  }

  @Override
  public boolean needsGroups() {
    return true;
  }

  private Scalar collect(Scalar value, Measures measures) {
    return orEmpty(
        measures
            .where(Scalar.test(ScalarFunction.IS_NOT_NULL, value))
            .add(
                isSet ? AggregateFunction.DISTINCT_LIST : AggregateFunction.LIST, listType, value));
  }

  private Scalar result(Scalar list) {
    return lastStep.map(kernel -> scopes.callKernel(kernel, List.of(list), type)).orElse(list);
  }

  private Scalar distinct(Scalar list) {
    return Scalar.call(ScalarFunction.DISTINCT_ELEMENTS, listType, list);
  }

  private Scalar orEmpty(Scalar list) {
    return Scalar.call(
        ScalarFunction.COALESCE, listType, list, Scalar.call(ScalarFunction.MAKE_LIST, listType));
  }
}
