package dev.bellows.engine.plan;

import io.substrait.proto.AggregateFunction.AggregationInvocation;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.AggregationPhase;
import io.substrait.proto.FetchRel;
import io.substrait.proto.JoinRel;
import io.substrait.proto.Plan;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import io.substrait.proto.SetRel;
import io.substrait.proto.SortField;
import io.substrait.proto.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds a Substrait relation. An order given by {@link #sort} lasts until an aggregate, or a join
 * with anything but {@link #numbers}. Until then it breaks the ties of windows and of later sorts.
 */
public record Relation(Rel substrait, List<ValueType> types) {
  /** One aggregate call, over the rows for which the filter is true. */
  public record Measure(
      AggregateFunction function, ValueType type, List<Scalar> arguments, Optional<Scalar> filter) {
    public Measure(AggregateFunction function, ValueType type, List<Scalar> arguments) {
      this(function, type, arguments, Optional.empty());
    }

    public Measure where(Scalar condition) {
      Scalar both =
          filter.map(other -> Scalar.test(ScalarFunction.AND, other, condition)).orElse(condition);
      return new Measure(function, type, arguments, Optional.of(both));
    }
  }

  /** One key of an order. */
  public record SortKey(Scalar value, SortField.SortDirection direction) {
    SortField toSubstrait() {
      return SortField.newBuilder().setExpr(value.substrait()).setDirection(direction).build();
    }
  }

  /** One column, of the integers from 0 to {@code count - 1}. There must be at least one. */
  public static Relation numbers(int count) {
    ReadRel.Builder read = ReadRel.newBuilder();
    for (int number = 0; number < count; number++) {
      read.getVirtualTableBuilder()
          .addExpressionsBuilder()
          .addFieldsBuilder()
          .getLiteralBuilder()
          .setNullable(true)
          .setI32(number);
    }
    return read(read, List.of(ValueType.Simple.INT32));
  }

  /** All rows of relations that have the same types. */
  public static Relation union(List<Relation> parts) {
    Rel.Builder rel = Rel.newBuilder();
    rel.getSetBuilder()
        .setOp(SetRel.SetOp.SET_OP_UNION_ALL)
        .addAllInputs(parts.stream().map(Relation::substrait).toList());
    return new Relation(rel.build(), parts.get(0).types);
  }

  /** Reads the {@link Input} that a run gives under this number. */
  public static Relation read(int input, List<ValueType> types) {
    ReadRel.Builder read = ReadRel.newBuilder();
    read.getNamedTableBuilder().addNames(Integer.toString(input));
    return read(read, types);
  }

  private static Relation read(ReadRel.Builder read, List<ValueType> types) {
    read.getBaseSchemaBuilder()
        .addAllNames(names(types))
        .getStructBuilder()
        .setNullability(Type.Nullability.NULLABILITY_REQUIRED)
        .addAllTypes(types.stream().map(ValueType::toSubstrait).toList());
    return new Relation(Rel.newBuilder().setRead(read).build(), types);
  }

  public Scalar field(int index) {
    return Scalar.field(index, types.get(index));
  }

  public List<Scalar> fields() {
    return IntStream.range(0, types.size()).mapToObj(this::field).toList();
  }

  public Relation filter(Scalar condition) {
    Rel.Builder rel = Rel.newBuilder();
    rel.getFilterBuilder().setInput(substrait).setCondition(condition.substrait());
    return new Relation(rel.build(), types);
  }

  /** Gives these columns and no others. */
  public Relation project(List<Scalar> columns) {
    if (columns.size() == types.size() && columns.equals(fields())) {
      return this;
    }
    Rel.Builder rel = Rel.newBuilder();
    rel.getProjectBuilder()
        .setInput(substrait)
        .addAllExpressions(Scalar.expressions(columns))
        .getCommonBuilder()
        .getEmitBuilder()
        .addAllOutputMapping(indexes(types.size(), columns.size()));
    return new Relation(rel.build(), columns.stream().map(Scalar::type).toList());
  }

  /**
   * Repeats each row for each element of the list or map in one of its columns. Adds the element
   * and its position, from 0.
   */
  public Relation unnest(int column) {
    List<ValueType> all = new ArrayList<>(types);
    all.add(((ValueType.Sequence) types.get(column)).element());
    all.add(ValueType.Simple.INT32);
    return new Relation(Unnest.of(substrait, column), List.copyOf(all));
  }

  /** Gives the keys, then the measures. With no keys there is always one row. */
  public Relation aggregate(List<Scalar> keys, List<Measure> measures) {
    AggregateRel.Builder aggregate =
        AggregateRel.newBuilder()
            .setInput(substrait)
            .addAllGroupingExpressions(Scalar.expressions(keys));
    aggregate.addGroupingsBuilder().addAllExpressionReferences(indexes(0, keys.size()));
    for (Measure measure : measures) {
      AggregateRel.Measure.Builder added = aggregate.addMeasuresBuilder();
      measure.filter().map(Scalar::substrait).ifPresent(added::setFilter);
      Call call = Call.of(measure.function(), measure.type(), measure.arguments());
      added
          .getMeasureBuilder()
          .setFunctionReference(call.anchor())
          .setPhase(AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_RESULT)
          .setInvocation(AggregationInvocation.AGGREGATION_INVOCATION_ALL)
          .setOutputType(call.type().toSubstrait())
          .addAllArguments(call.arguments())
          .addAllOptions(call.options());
    }
    return new Relation(
        Rel.newBuilder().setAggregate(aggregate).build(),
        Stream.concat(keys.stream().map(Scalar::type), measures.stream().map(Measure::type))
            .toList());
  }

  /**
   * The condition numbers this side's fields first, then the other's. A mark join gives this side's
   * fields and then whether the row has a match, which is never null.
   */
  public Relation join(JoinRel.JoinType type, Relation right, Scalar condition) {
    Rel.Builder rel = Rel.newBuilder();
    rel.getJoinBuilder()
        .setType(type)
        .setLeft(substrait)
        .setRight(right.substrait)
        .setExpression(condition.substrait());
    List<ValueType> added =
        type == JoinRel.JoinType.JOIN_TYPE_LEFT_MARK
            ? List.of(ValueType.Simple.BOOLEAN)
            : right.types;
    return new Relation(
        rel.build(),
        keepsOnlyLeft(type) ? types : Stream.concat(types.stream(), added.stream()).toList());
  }

  public static boolean keepsOnlyLeft(JoinRel.JoinType type) {
    return type == JoinRel.JoinType.JOIN_TYPE_LEFT_SEMI
        || type == JoinRel.JoinType.JOIN_TYPE_LEFT_ANTI;
  }

  public Relation sort(List<SortKey> keys) {
    if (keys.isEmpty()) {
      return this;
    }
    Rel.Builder rel = Rel.newBuilder();
    rel.getSortBuilder()
        .setInput(substrait)
        .addAllSorts(keys.stream().map(SortKey::toSubstrait).toList());
    return new Relation(rel.build(), types);
  }

  /** Skips {@code offset} rows, then gives {@code count} of them, or all. */
  public Relation fetch(long offset, OptionalLong count) {
    FetchRel.Builder fetch = FetchRel.newBuilder().setInput(substrait);
    fetch.getOffsetExprBuilder().getLiteralBuilder().setI64(offset);
    count.ifPresent(rows -> fetch.getCountExprBuilder().getLiteralBuilder().setI64(rows));
    return new Relation(Rel.newBuilder().setFetch(fetch).build(), types);
  }

  /** The same rows, computed once however often the plan holds the result. */
  public Relation shared() {
    return new Relation(PlanAssembly.markShared(substrait), types);
  }

  public Plan toPlan() {
    return PlanAssembly.of(substrait, names(types));
  }

  private static List<Integer> indexes(int first, int count) {
    return IntStream.range(first, first + count).boxed().toList();
  }

  // Columns go by position, so no user's name reaches the engine. Substrait names nested fields
  // too.
  private static List<String> names(List<ValueType> types) {
    List<String> names = new ArrayList<>();
    addNames("c", types, names);
    return names;
  }

  private static void addNames(String prefix, List<ValueType> fields, List<String> names) {
    for (int i = 0; i < fields.size(); i++) {
      names.add(prefix + i);
      addNamesWithin(fields.get(i), names);
    }
  }

  private static void addNamesWithin(ValueType type, List<String> names) {
    if (type instanceof ValueType.Struct) {
      addNames("f", type.parts(), names);
    } else if (type instanceof ValueType.MapOf map) {
      addNamesWithin(map.key(), names);
      addNamesWithin(map.value(), names);
    } else if (type instanceof ValueType.ListOf list) {
      addNamesWithin(list.element(), names);
    }
  }
}
