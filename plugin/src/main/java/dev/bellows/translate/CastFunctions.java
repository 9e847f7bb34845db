package dev.bellows.translate;

import dev.bellows.kernel.cast.CastKernels;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;

/** Casts. */
final class CastFunctions {
  private CastFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(Cast.class)
        .when(
            cast ->
                cast.child().dataType() instanceof DayTimeIntervalType
                    && cast.dataType() instanceof IntegralType)
        .engine(Casts::countUnits)
        .forAnyType()
        .signature("long: CAST({$timestamp - $timestamp;$date - $date} AS BIGINT)")
        .example("CAST(dt - DATE '2020-01-01' AS INT)");
    table
        .add(Cast.class)
        .engine(Casts::translate)
        .kernel(CastKernels::of)
        .cannotFailIf(Failures::castsSafely)
        .signature(
            "int: {CAST;try_cast}($numeral AS {INT;SMALLINT;TINYINT})",
            "long: {CAST;try_cast}($numeral AS BIGINT)",
            "double: {CAST;try_cast}({$numeral;$numeral;$timestamp;$bool} AS {DOUBLE;FLOAT})",
            "decimal: {CAST;try_cast}($numeral AS DECIMAL({10,2;4,1;18,0;20,10;38,18}))",
            "date: {CAST;try_cast}($datetime AS DATE)",
            "timestamp: {CAST;try_cast}($datetime AS TIMESTAMP)",
            "ntz: {CAST;try_cast}($datetime AS TIMESTAMP_NTZ)",
            "string: CAST({$number;$bool;$date;$timestamp;$ntz} AS STRING)")
        .example(
            "CAST(numeral AS INT)",
            "try_cast(numeral AS BIGINT)",
            "CAST(numeral AS DOUBLE)",
            "CAST(numeral AS DECIMAL(12, 2))",
            "CAST(datetime AS DATE)",
            "CAST(datetime AS TIMESTAMP)",
            "CAST(d AS DECIMAL(12, 2))",
            "CAST(d AS STRING)",
            "CAST(m AS STRING)",
            "CAST(dt AS STRING)",
            "CAST(ts AS STRING)",
            "CAST(ts AS DATE)");
  }
}
