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
   * Gives a list of structs, each of a key and the weights of its rows. A key may be null. Only a
   * grouping folds the rows, and elsewhere a key repeats.
   *
   * @param fold a sum or a bitwise or
   */
  default Scalar tally(Scalar key, Scalar weight, AggregateFunction fold) {
    Scalar entry = Scalar.struct(List.of(key, weight));
    return add(AggregateFunction.LIST, new ValueType.ListOf(entry.type()), entry);
  }

  /** For a value that is made straight from the values of calls, and should be computed once. */
  default Scalar oncePerGroup(Scalar value) {
    return value;
  }
}
