package dev.bellows.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * All that is known of one aggregate. Its rule gives the {@link Aggregator}, which knows the
 * buffer, or refuses a form by throwing {@link UnsupportedPlanException} with the reason. It is
 * taken to choose among its rows, unless the entry says otherwise.
 */
public final class AggregateEntry<E extends Expression> {
  private final Class<E> type;
  private final BiFunction<E, Scopes, Aggregator> rule;
  private final List<String> names = new ArrayList<>();
  private final List<String> signatures = new ArrayList<>();
  private Function<E, OrderSensitivity> sensitivity = call -> OrderSensitivity.CHOICE;
  private boolean followsOrder;
  private boolean needsStages;

  AggregateEntry(Class<E> type, BiFunction<E, Scopes, Aggregator> rule) {
    this.type = type;
    this.rule = rule;
  }

  /** Its names in SQL, and those of the functions that Spark rewrites into it. */
  AggregateEntry<E> named(String... sqlNames) {
    names.addAll(List.of(sqlNames));
    return this;
  }

  /** Its answer does not depend on the order of the rows. */
  AggregateEntry<E> isExact() {
    return sensitivity(call -> OrderSensitivity.NONE);
  }

  /** Only its last digits do. */
  AggregateEntry<E> rounds() {
    return sensitivity(call -> OrderSensitivity.ROUNDING);
  }

  AggregateEntry<E> sensitivity(Function<E, OrderSensitivity> ofCall) {
    sensitivity = ofCall;
    return this;
  }

  /** It must get its rows in the order that the query states. */
  AggregateEntry<E> inOrder() {
    followsOrder = true;
    return this;
  }

  /** Its answer depends on how the rows are dealt to tasks, so it is never fused into one. */
  AggregateEntry<E> inStages() {
    needsStages = true;
    return this;
  }

  /**
   * Templates for the query generator, in the form that its {@code operators.txt} explains. A
   * {@code FILTER} or an {@code OVER} goes where the {@code @} is. None may depend on the order of
   * the rows: sums of doubles are exact or rounded, lists are sorted, and adding zero makes the two
   * zeros one.
   */
  AggregateEntry<E> signature(String... templates) {
    signatures.addAll(List.of(templates));
    return this;
  }

  public List<String> signatures() {
    return List.copyOf(signatures);
  }

  List<String> names() {
    return List.copyOf(names);
  }

  OrderSensitivity sensitivityOf(Expression call) {
    return sensitivity.apply(type.cast(call));
  }

  boolean followsOrder() {
    return followsOrder;
  }

  boolean needsStages() {
    return needsStages;
  }

  Aggregator translate(Expression call, Scopes scopes) {
    return rule.apply(type.cast(call), scopes);
  }
}
