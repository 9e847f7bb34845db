package dev.bellows.engine.plan;

import static dev.bellows.engine.plan.Definition.own;
import static dev.bellows.engine.plan.Definition.standard;
import static dev.bellows.engine.plan.Template.failIf;

/**
 * The engine's scalar functions. Each gives the exact result in its declared type, rounding
 * decimals half up, or fails the run. Null in gives null out unless noted.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum ScalarFunction implements EngineFunction {
  AND(standard("boolean:and", "boolean... -> boolean").sql("{all AND }")),
  OR(standard("boolean:or", "boolean... -> boolean").sql("{all OR }")),
  NOT(standard("boolean:not", "boolean -> boolean").sql("NOT {0}")),
  IS_NULL(standard("comparison:is_null", "any1 -> boolean").sqlByType(1)),
  IS_NOT_NULL(standard("comparison:is_not_null", "any1 -> boolean").sqlByType(1)),
  COALESCE(standard("comparison:coalesce", "any1... -> any1").sql("coalesce({all})")),

  EQUAL(comparison("equal").sql("{0} = {1}")),
  NOT_DISTINCT(comparison("is_not_distinct_from").sql("{0} IS NOT DISTINCT FROM {1}")),
  LESS(comparison("lt").sql("{0} < {1}")),
  LESS_OR_EQUAL(comparison("lte").sql("{0} <= {1}")),
  GREATER(comparison("gt").sql("{0} > {1}")),
  GREATER_OR_EQUAL(comparison("gte").sql("{0} >= {1}")),
  GREATEST(extreme("greatest_skip_null").sql("greatest({all})")),
  LEAST(extreme("least_skip_null").sql("least({all})")),

  ADD(arithmetic("add").sqlByType(1)),
  SUBTRACT(arithmetic("subtract").sqlByType(1)),
  MULTIPLY(arithmetic("multiply").sqlByType(1)),
  NEGATE(
      standard("arithmetic:negate", "int -> int", "overflow=ERROR")
          .or(standard("arithmetic:negate", "float -> float"))
          .or(own("decimal<P,S> -> decimal<P,S>", "The decimal with the other sign."))
          .sqlByType(1)),
  ABS(
      standard("arithmetic:abs", "int -> int", "overflow=ERROR")
          .or(standard("arithmetic:abs", "float -> float"))
          .or(standard("arithmetic_decimal:abs", "decimal<P,S> -> decimal<P,S>"))
          .sql("abs({0})")),
  SQRT(
      standard("arithmetic:sqrt", "fp64 -> fp64", "on_domain_error=NAN")
          .sql("CASE WHEN {0} < 0 THEN 'NaN'::DOUBLE ELSE sqrt({0}) END")),
  BITWISE_AND(standard("arithmetic:bitwise_and", "int, int -> int").sql("{0} & {1}")),
  BITWISE_OR(standard("arithmetic:bitwise_or", "int, int -> int").sql("{0} | {1}")),
  BITWISE_XOR(standard("arithmetic:bitwise_xor", "int, int -> int").sql("xor({0}, {1})")),
  /** The distance is from 0 to one less than the width. */
  SHIFT_RIGHT(
      standard("arithmetic:shift_right", "i32, i32 -> i32 | i64, i32 -> i64")
          .sql("{0} >> CAST({1} AS {type})")),
  DIVIDE(
      standard("arithmetic:divide", "fp64, fp64 -> fp64", "on_division_by_zero=ERROR")
          .or(own("any1, any2 -> T", "Of decimals, rounded half up. Fails on a zero divisor."))
          .sqlByType(3)),
  REMAINDER(
      standard(
              "arithmetic:modulus",
              "int, int -> int",
              "division_type=TRUNCATE",
              "on_domain_error=ERROR")
          .sql("{0} % " + nonZero("{1}"))),
  QUOTIENT(
      standard(
              "arithmetic:divide", "int, int -> int", "overflow=ERROR", "on_division_by_zero=ERROR")
          .sql("{0} // " + nonZero("{1}"))),
  /** The divisor is positive. */
  MODULUS(
      standard("arithmetic:modulus", "int, int -> int", "division_type=FLOOR")
          .sql("add({0} % {1}, {1}) % {1}")),
  UNSIGNED_QUOTIENT(
      own("i64, i64 -> i64", "Of a number by a positive one. Fails if the first is negative.")
          .sql("CAST(CAST({0} AS UBIGINT) // CAST({1} AS UBIGINT) AS BIGINT)")),
  NULL_IF_ZERO(
      own("any1 -> any1", "The number, or null if it is zero.")
          .sql("CASE WHEN {0} <> 0 THEN {0} END")),

  WRAPPING_ADD(wrapping("any1, any2 -> T", "sum")),
  WRAPPING_SUBTRACT(wrapping("any1, any2 -> T", "difference")),
  WRAPPING_MULTIPLY(wrapping("any1, any2 -> T", "product")),
  WRAPPING_CAST(wrapping("any1 -> T", "value")),

  NORMALIZE_ZERO(
      own("float -> float", "The number, with 0.0 for -0.0.").sql("add({0}, CAST(0 AS {type}))")),
  NOT_CONSTANT(
      own("any1 -> any1", "Its argument, which an optimizer must not take for a constant.")
          .sql("CASE WHEN random() < 2 THEN {0} END")),
  UNSCALED_VALUE(own("decimal<P,S> -> i64", "The digits of a decimal.").sqlByType(1)),
  FROM_UNSCALED(own("any1 -> T", "The decimal that has an integer's digits.").sqlByType(1)),
  FAIL_IF(
      own("boolean, any1 -> any1", "Its second argument. Fails where its first is true.")
          .sql(failIf("{0}", "a guard of the plan was violated", "{1}"))),

  YEAR(standard("datetime:extract", "YEAR, date -> i64").sql("year(" + finite("{0}") + ")")),
  MONTH(
      standard("datetime:extract", "MONTH, ONE, date -> i64").sql("month(" + finite("{0}") + ")")),
  DAY(standard("datetime:extract", "DAY, ONE, date -> i64").sql("day(" + finite("{0}") + ")")),
  DAY_OF_YEAR(
      standard("datetime:extract", "DAY_OF_YEAR, ONE, date -> i64")
          .sql("dayofyear(" + finite("{0}") + ")")),
  QUARTER(
      standard("datetime:extract", "QUARTER, ONE, date -> i64")
          .sql("quarter(" + finite("{0}") + ")")),
  ADD_DAYS(
      own("date, int -> date", "The date so many days later. Fails on overflow.")
          .sql("add(" + finite("{0}") + ", {1})")),
  DAYS_BETWEEN(
      own("date, date -> i32", "The days from the second date to the first. Fails on overflow.")
          .sql("CAST(subtract(" + finite("{0}") + ", " + finite("{1}") + ") AS {type})")),
  /** DuckDB takes the extremes for infinities, and gives null for them. */
  TO_MICROS(
      own("precision_timestamp<P> -> i64", "The microseconds since 1970.")
          .sql(
              "coalesce(epoch_us({0}), multiply(CAST({0} > TIMESTAMP '1970-01-01' AS BIGINT) * 2 - 1,"
                  + " 9223372036854775807))")),
  FROM_MICROS(
      own("i64 -> T", "The timestamp so many microseconds after 1970. May fail at the extremes.")
          .sql("make_timestamp({0})")),

  /** From a position of 1 or more, for a length of 0 or more. */
  SUBSTRING(standard("string:substring", "string, i32, i32 -> string").sql("substring({all})")),
  LIKE(
      standard("string:like", "string, string -> boolean", "case_sensitivity=CASE_SENSITIVE")
          .or(own("string, string, string -> boolean", "SQL's LIKE with an escape character."))
          .sqlByType(1)),
  STARTS_WITH(search("starts_with").sql("prefix({all})")),
  ENDS_WITH(search("ends_with").sql("suffix({all})")),
  CONTAINS(search("contains").sql("contains({all})")),
  CONCAT(
      standard("string:concat", "string... -> string", "null_handling=ACCEPT_NULLS")
          .sql("{all || }")),
  LENGTH(standard("string:char_length", "string -> i64").sql("length({0})")),
  OCTET_LENGTH(standard("string:octet_length", "string -> i64").sql("strlen({0})")),
  CONCAT_WS(
      own("string... -> string", "The others that are not null, with the first between them.")
          .sql("concat_ws({all})")),

  MAKE_STRUCT(own("any... -> T", "A struct of its arguments, null or not.").sqlByType(1)),
  MAKE_LIST(
      own("any... -> T", "A list or map of these elements or entries, null or not.")
          .sql("CAST(list_value({all}) AS {type})")),
  FIELD_OF_EACH(
      own("list<any1>, i32 -> T", "That field, from 1, of each struct in a list.")
          .sql("list_transform({0}, lambda e: struct_extract_at(e, {1}))")),
  SIZE(
      standard("list:cardinality", "list<any1> -> i64")
          .or(own("map<any1,any2> -> i64", "The number of entries."))
          .sql("len({0})")),
  ELEMENT(
      own("list<any1>, int -> any1", "At a position from 1, or from -1 at the end. Null beyond.")
          .sql("list_extract({0}, {1})")),
  LOOK_UP(
      own("map<any1,any2>, any1 -> any2", "The value of the first entry with a key, or null.")
          .sql(
              "struct_extract_at(list_extract(list_filter({0},"
                  + " lambda e: struct_extract_at(e, 1) = {1}), 1), 2)")),
  HAS_ELEMENT(
      own("list<any1>, any1 -> boolean", "Null where the list lacks the value and holds a null.")
          .sql(
              "CASE WHEN list_contains({0}, {1}) THEN true"
                  + " WHEN list_count({0}) = len({0}) THEN list_contains({0}, {1}) END")),
  FLATTEN(
      own("list<any1> -> any1", "The elements of a list of lists. Skips a null list.")
          .sql("flatten({0})")),
  DISTINCT_ELEMENTS(
      own("list<any1> -> list<any1>", "Without repeats or nulls, in any order.")
          .sql("list_distinct({0})")),

  CALLBACK(
      own("i32, any... -> T", "Calls the host's function of that number, with nulls too.")
          .sqlByType(1)),
  VOLATILE_CALLBACK(
      own("i32, any... -> T", "A callback that is called for each row, just where the plan has it.")
          .sqlByType(1));

  private final Definition definition;

  ScalarFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  private static Definition comparison(String name) {
    return own("float, float -> boolean", "NaN equals itself and is above every other number.")
        .or(standard("comparison:" + name, "any1, any1 -> boolean"));
  }

  private static Definition extreme(String name) {
    return own("float... -> float", "Skips nulls. NaN is above every other number.")
        .or(standard("comparison:" + name, "any1... -> any1"));
  }

  private static Definition arithmetic(String name) {
    return standard("arithmetic:" + name, "int, int -> int", "overflow=ERROR")
        .or(standard("arithmetic:" + name, "float, float -> float"))
        .or(own("any1, any2 -> T", "Exact in the given type, rounded half up. Fails on overflow."));
  }

  private static Definition wrapping(String signature, String result) {
    return own(signature, "The low bits of the " + result + ", as Java keeps them.").sqlByType(1);
  }

  private static Definition search(String name) {
    return standard(
        "string:" + name, "string, string -> boolean", "case_sensitivity=CASE_SENSITIVE");
  }

  private static String nonZero(String divisor) {
    return failIf(divisor + " = 0", "division by zero", divisor);
  }

  // DuckDB takes the first and last date for infinities, which have no year and do not move.
  private static String finite(String date) {
    return failIf("isinf(" + date + ")", "a date is out of range", date);
  }
}
