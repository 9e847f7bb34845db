package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Where the aggregate calls of a translation go: into a grouping, or over a window. */
interface Measures {
  /** Gives the value of the call. */
  Scalar add(Relation.Measure measure);

  default Scalar add(AggregateFunction function, ValueType type, Scalar... arguments) {
    return add(new Relation.Measure(function, type, List.of(arguments)));
  }

  /** Its calls see only the rows for which the condition is true. */
  default Measures where(Scalar condition) {
    return measure -> add(measure.where(condition));
  }

  /**
   * Collects the calls of one aggregate operator, each distinct call once. Their values are fields
   * of its result.
   */
  final class Grouping implements Measures {
    private final List<Scalar> keys;
    private final List<Relation.Measure> measures = new ArrayList<>();

    Grouping(List<Scalar> keys) {
      this.keys = keys;
    }

    @Override
    public Scalar add(Relation.Measure measure) {
      if (!measures.contains(measure)) {
        measures.add(measure);
      }
      return Scalar.field(keys.size() + measures.indexOf(measure), measure.type());
    }

    Relation aggregate(Relation input) {
      return input.aggregate(keys, measures);
    }
  }
}
