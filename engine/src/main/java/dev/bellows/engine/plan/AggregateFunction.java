package dev.bellows.engine.plan;

import static dev.bellows.engine.plan.Definition.own;
import static dev.bellows.engine.plan.Definition.standard;

/** The engine's aggregates. They skip nulls unless noted. */
@SuppressWarnings("ImmutableEnumChecker")
public enum AggregateFunction implements EngineFunction {
  COUNT(standard("aggregate_generic:count", "-> i64 | any -> i64").sqlByType(1)),
  SUM(
      standard("arithmetic:sum", "int -> i64", "overflow=ERROR")
          .or(standard("arithmetic:sum", "float -> fp64"))
          .or(own("any1 -> T", "Fails if the sum does not fit the given type."))
          .sql("CAST(sum({0}){clause} AS {type})")),
  WRAPPING_SUM(own("int -> i64", "The low 64 bits of the sum.").sqlByType(1)),
  MIN(extreme("min").sql("min({0}){clause}")),
  MAX(extreme("max").sql("max({0}){clause}")),
  BIT_AND(own("int -> int", "The bits that all values have.").sql("bit_and({0}){clause}")),
  BIT_OR(own("int -> int", "The bits that any value has.").sql("bit_or({0}){clause}")),
  BIT_XOR(own("int -> int", "The bits that an odd number have.").sql("bit_xor({0}){clause}")),
  FIRST(own("any1 -> any1", "The first value of a sorted input, null or not.").sqlByType(1)),
  LAST(own("any1 -> any1", "The last value of a sorted input, null or not.").sqlByType(1)),
  MIN_BY(extremeBy("least")),
  MAX_BY(extremeBy("greatest")),
  LIST(
      own("any1 -> list<any1>", "All values and nulls, in the input's order. Null for no rows.")
          .sql("list({0}{order}){clause}")),
  DISTINCT_LIST(
      own("any1 -> list<any1>", "Each value once, and a null too. Null for no rows.")
          .sql("list(DISTINCT {0}){clause}")),
  EACH_VALUE(
      own(
              "any1 -> list<any1>",
              "Each value and null at least once, in any order. Null for no rows.")
          .sql("list({0}){clause}")),
  NON_NULL_LIST(
      own("any1 -> list<any1>", "Only over a window: the values of the frame. Null for none.")
          .sql("list({0}) FILTER (WHERE {0} IS NOT NULL){clause}")),
  PRODUCTS(
      own("fp64, fp64 -> fp64", "The sum of the products of the distances from the two means.")
          .sql("regr_sxy({0}, {1}){clause}")),
  MOMENTS(
      own(
              "fp64 -> T | fp64, fp64 -> T",
              "Not over a window: a struct of doubles. Of one variable, the count, the mean, and"
                  + " the sums of the second and up to the fourth powers of the distances from it."
                  + " Of two, the count, the means, the sum of products and the sums of squares.")
          .sqlByType(6)),
  POOLED_MOMENTS(
      own("any... -> T", "From the moments of each part, those of the whole.").sqlByType(6));

  private final Definition definition;

  AggregateFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** Whether it takes its rows in the order of a sort beneath it. */
  public boolean followsOrder() {
    return this == FIRST || this == LAST || this == LIST;
  }

  private static Definition extreme(String name) {
    return standard("arithmetic:" + name, "int -> int")
        .or(standard("arithmetic_decimal:" + name, "decimal<P,S> -> decimal<P,S>"))
        .or(standard("datetime:" + name, "date -> date"))
        .or(own("any1 -> any1", "NaN is above every other number, and text goes by its bytes."));
  }

  private static Definition extremeBy(String which) {
    return own(
            "any1, any2 -> any1",
            "The first argument, null or not, of a row with the "
                + which
                + " second. Only a double keeps the sign of its zero, and only by a second that is"
                + " not a struct.")
        .sqlByType(1);
  }
}
