package dev.bellows.engine.plan;

import static dev.bellows.engine.plan.Definition.own;
import static dev.bellows.engine.plan.Definition.standard;

/**
 * The engine's functions that take a {@link Lambda}, and those that show them a map as a list. A
 * lambda may be computed for every element, even after the result is known.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum ListFunction implements EngineFunction {
  ENTRIES(
      own("map<any1,any2> -> T", "A list with a struct for each key and its value.").sql("{0}")),
  AS_MAP(own("list<any1> -> T", "The map with these entries, which it does not check.").sql("{0}")),
  TRANSFORM(
      standard("list:transform", "list<any1>, func<any1 -> any2> -> list<any2>")
          .sql("list_transform({all})")),
  TRANSFORM_INDEXED(
      own(
              "list<any1>, func<(any1, i64) -> any2> -> list<any2>",
              "As transform, and also gives the function the element's position from 1.")
          .sql("list_transform({all})")),
  FILTER(
      standard("list:filter", "list<any1>, func<any1 -> boolean?> -> list<any1>")
          .sql("list_filter({all})")),
  FILTER_INDEXED(
      own(
              "list<any1>, func<(any1, i64) -> boolean?> -> list<any1>",
              "As filter, and also gives the predicate the element's position from 1.")
          .sql("list_filter({all})")),
  ANY_MATCH(match("any_match", true)),
  ALL_MATCH(match("all_match", false)),
  REDUCE(
      own(
              "list<any1>, func<(any2, any1) -> any2>, any2 -> any2",
              "Folds the elements into the last argument, which may be null, from left to right.")
          .sql("list_reduce({0}, {1}, CAST({2} AS {type}))"));

  private final Definition definition;

  ListFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** The outer transform names the answers of a row, so that they are computed once. */
  private static Definition match(String name, boolean decisive) {
    String verdict =
        ("CASE WHEN list_contains(b, %1$s) THEN %1$s"
                + " WHEN list_position(b, NULL) IS NULL AND b IS NOT NULL THEN NOT %1$s END")
            .formatted(decisive);
    return standard("list:" + name, "list<any1>, func<any1 -> boolean?> -> boolean")
        .sql("list_extract(list_transform([list_transform({all})], lambda b: " + verdict + "), 1)");
  }
}
