package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Collects the engine's aggregate calls for one operator, each distinct call once. */
final class Measures {
  private final List<Scalar> keys;
  private final List<Relation.Measure> measures = new ArrayList<>();

  Measures(List<Scalar> keys) {
    this.keys = keys;
  }

  /** Gives the field of the aggregated relation that will hold the result. */
  Scalar add(AggregateFunction function, ValueType type, Scalar... arguments) {
    Relation.Measure measure = new Relation.Measure(function, type, List.of(arguments));
    if (!measures.contains(measure)) {
      measures.add(measure);
    }
    return Scalar.field(keys.size() + measures.indexOf(measure), type);
  }

  Relation aggregate(Relation input) {
    return input.aggregate(keys, measures);
  }
}
