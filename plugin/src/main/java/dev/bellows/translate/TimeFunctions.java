package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Year;

/** Functions of dates and times. */
final class TimeFunctions {
  private TimeFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(Year.class).direct(ScalarFunction.YEAR).cannotFail();
    table.add(Month.class).direct(ScalarFunction.MONTH).cannotFail();
    table.add(DayOfMonth.class).direct(ScalarFunction.DAY).cannotFail();
    table.add(Quarter.class).direct(ScalarFunction.QUARTER).cannotFail();
    table.add(DateAdd.class).direct(ScalarFunction.ADD_DAYS).cannotFail();
    table.add(DateDiff.class).direct(ScalarFunction.DAYS_BETWEEN).cannotFail();
  }
}
