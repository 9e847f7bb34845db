package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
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
   * Gives a list of {@link Counts#entry entries}, each of a key and the sum of its rows' weights.
   * Only a grouping adds up the rows, and elsewhere a key repeats.
   */
  default Scalar tally(Scalar key, Scalar weight, Scopes scopes) {
    Scalar entry = Counts.entry(key, weight, scopes);
    return add(AggregateFunction.LIST, new ValueType.ListOf(entry.type()), entry);
  }

  /** For a value that is made straight from the values of calls, and should be computed once. */
  default Scalar oncePerGroup(Scalar value) {
    return value;
  }
}
