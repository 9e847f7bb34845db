package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.JoinRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A grouping that has a {@link Measures#tally}, in two steps. The first groups by the tally's key
 * too, in a table that spills, and the second lists what is left of each group.
 *
 * <p>Each tally gets its own copy of the rows, and the other calls share the last copy. So the
 * first table holds the sum of their entries, and not the product.
 */
final class Tallying {
  private final List<Scalar> keys;
  private final List<Grouping.Slot> wanted;
  private final List<Grouping.Tally> tallies;
  private final int copies;

  /** What is computed before the rows are copied. */
  private final List<Scalar> arguments = new ArrayList<>();

  private final Relation copied;

  Tallying(Relation rows, List<Scalar> keys, List<Grouping.Slot> wanted) {
    this.keys = keys;
    this.wanted = wanted;
    tallies =
        wanted.stream()
            .filter(Grouping.Tally.class::isInstance)
            .map(Grouping.Tally.class::cast)
            .toList();
    copies = Math.min(wanted.size(), tallies.size() + 1);
    List<Scalar> used = new ArrayList<>(keys);
    for (Grouping.Slot slot : wanted) {
      if (slot instanceof Grouping.Tally tally) {
        used.addAll(List.of(tally.key(), tally.weight()));
      } else if (slot instanceof Grouping.Call call) {
        used.addAll(call.measure().arguments());
        call.measure().filter().ifPresent(used::add);
      }
    }
    used.forEach(value -> Grouping.position(arguments, value));
    Relation projected = rows.project(arguments);
    copied =
        copies == 1
            ? projected
            : projected.join(
                JoinRel.JoinType.JOIN_TYPE_INNER, Relation.numbers(copies), Conditions.truth(true));
  }

  /** Gives the keys, and then a value for each slot. */
  Relation aggregate() {
    List<Scalar> firstKeys = new ArrayList<>(keys.stream().map(this::column).toList());
    List<ValueType> keyTypes =
        tallies.stream().map(tally -> tally.key().type()).distinct().toList();
    for (ValueType type : keyTypes) {
      firstKeys.add(ofCopy(tally -> tally.key().type().equals(type), Grouping.Tally::key));
    }
    if (copies > 1) {
      firstKeys.add(copy());
    }
    List<Relation.Measure> firstCalls = wanted.stream().map(this::firstCall).distinct().toList();
    Relation first = copied.aggregate(firstKeys, firstCalls);

    Scalar copy = first.field(firstKeys.size() - 1);
    List<Relation.Measure> secondCalls = new ArrayList<>();
    for (Grouping.Slot slot : wanted) {
      Scalar value = first.field(firstKeys.size() + firstCalls.indexOf(firstCall(slot)));
      if (slot instanceof Grouping.Tally tally) {
        Scalar key = first.field(keys.size() + keyTypes.indexOf(tally.key().type()));
        secondCalls.add(
            within(
                copy, tallies.indexOf(tally), gathering(Counts.entry(key, value, tally.scopes()))));
      } else {
        secondCalls.add(within(copy, copies - 1, only(value)));
      }
    }
    Relation second = first.aggregate(first.fields().subList(0, keys.size()), secondCalls);

    List<Scalar> values = new ArrayList<>(second.fields().subList(0, keys.size()));
    for (Grouping.Slot slot : wanted) {
      Scalar value = second.field(values.size());
      values.add(slot instanceof Grouping.Call call ? valueOf(call.measure(), value) : value);
    }
    return second.project(values);
  }

  /** Tallies share their calls. */
  private Relation.Measure firstCall(Grouping.Slot slot) {
    if (slot instanceof Grouping.Call call) {
      Relation.Measure measure = call.measure();
      return within(
          copy(),
          copies - 1,
          new Relation.Measure(
              measure.function(),
              measure.type(),
              measure.arguments().stream().map(this::column).toList(),
              measure.filter().map(this::column)));
    }
    Grouping.Tally tally = (Grouping.Tally) slot;
    if (tally.weight().equals(Counts.ONE)) {
      return new Relation.Measure(AggregateFunction.COUNT, Simple.INT64, List.of());
    }
    Scalar weight = ofCopy(other -> !other.weight().equals(Counts.ONE), Grouping.Tally::weight);
    return new Relation.Measure(AggregateFunction.SUM, Simple.INT64, List.of(weight));
  }

  /** The part of the tally that a row's copy is for, or null unless that tally is a chosen one. */
  private Scalar ofCopy(Predicate<Grouping.Tally> isChosen, Function<Grouping.Tally, Scalar> part) {
    List<Scalar.Branch> branches =
        tallies.stream()
            .filter(isChosen)
            .map(
                tally ->
                    new Scalar.Branch(
                        is(copy(), tallies.indexOf(tally)), column(part.apply(tally))))
            .toList();
    Scalar any = branches.get(0).value();
    return copies == 1 ? any : Scalar.choose(branches, Conditions.nullOf(any.type()));
  }

  private Scalar copy() {
    return Scalar.field(arguments.size(), Simple.INT32);
  }

  private Scalar column(Scalar value) {
    return copied.field(arguments.indexOf(value));
  }

  private Relation.Measure within(Scalar copy, int number, Relation.Measure measure) {
    return copies == 1 ? measure : measure.where(is(copy, number));
  }

  private static Scalar is(Scalar copy, int number) {
    return Scalar.test(ScalarFunction.EQUAL, copy, Conditions.integer(number));
  }

  private static Relation.Measure gathering(Scalar value) {
    return new Relation.Measure(
        AggregateFunction.LIST, new ValueType.ListOf(value.type()), List.of(value));
  }

  /** The engine would choose a nested value through its sort key, which has no -0.0. */
  private static Relation.Measure only(Scalar value) {
    return value.type() instanceof ValueType.Nested
        ? gathering(value)
        : new Relation.Measure(AggregateFunction.FIRST, value.type(), List.of(value));
  }

  /** With no keys and no rows the first step gives nothing, where a count would be zero. */
  private static Scalar valueOf(Relation.Measure measure, Scalar only) {
    if (measure.type() instanceof ValueType.Nested) {
      return Scalar.call(ScalarFunction.ELEMENT, measure.type(), only, Conditions.integer(1));
    }
    return measure.function() == AggregateFunction.COUNT ? Aggregator.orZero(only) : only;
  }
}
