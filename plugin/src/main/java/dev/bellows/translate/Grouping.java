package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the calls of one aggregate operator, each distinct call once. Their values are fields of
 * its result, after the keys.
 */
final class Grouping implements Measures {
  /** One field of the result. */
  sealed interface Slot {}

  record Call(Relation.Measure measure) implements Slot {}

  record Tally(Scalar key, Scalar weight, Scopes scopes) implements Slot {}

  private record Derived(Scalar value) implements Slot {}

  private final Relation input;
  private final List<Scalar> keys;
  private final List<Scalar> columns;
  private final List<Slot> slots = new ArrayList<>();

  Grouping(Relation input, List<Scalar> keys) {
    this.input = input;
    this.keys = keys;
    columns = new ArrayList<>(input.fields());
  }

  @Override
  public Scalar add(Relation.Measure measure) {
    return field(new Call(measure), measure.type());
  }

  @Override
  public Scalar tally(Scalar key, Scalar weight, Scopes scopes) {
    return field(
        new Tally(key, weight, scopes), new ValueType.ListOf(Counts.entryType(key.type())));
  }

  /** For an argument that must not be computed twice. */
  Scalar oncePerRow(Scalar value) {
    return Scalar.field(position(columns, value), value.type());
  }

  @Override
  public Scalar oncePerGroup(Scalar value) {
    return field(new Derived(value), value.type());
  }

  Relation aggregate() {
    Relation rows = input.project(columns);
    List<Slot> computed = slots.stream().filter(slot -> !(slot instanceof Derived)).toList();
    Relation grouped =
        computed.stream().anyMatch(Tally.class::isInstance)
            ? new Tallying(rows, keys, computed).aggregate()
            : rows.aggregate(keys, computed.stream().map(slot -> ((Call) slot).measure).toList());
    List<Scalar> placed = new ArrayList<>(grouped.fields().subList(0, keys.size()));
    List<Scalar> finished = new ArrayList<>(placed);
    for (Slot slot : slots) {
      if (slot instanceof Derived derived) {
        placed.add(Conditions.nullOf(Simple.BOOLEAN));
        finished.add(derived.value);
      } else {
        Scalar value = grouped.field(keys.size() + computed.indexOf(slot));
        finished.add(Scalar.field(placed.size(), value.type()));
        placed.add(value);
      }
    }
    return grouped.project(placed).project(finished);
  }

  private Scalar field(Slot slot, ValueType type) {
    return Scalar.field(keys.size() + position(slots, slot), type);
  }

  /** Adds the item unless it is there. */
  static <T> int position(List<T> items, T item) {
    if (!items.contains(item)) {
      items.add(item);
    }
    return items.indexOf(item);
  }
}
