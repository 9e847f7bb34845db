package dev.bellows.translate;

import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.kernel.time.DateKernels;
import dev.bellows.kernel.time.PatternKernels;
import dev.bellows.kernel.time.Truncation;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.NextDay;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.YearOfWeek;

/** Functions of dates. */
final class DateFunctions {
  private static final String PACKAGE = Expression.class.getPackageName();

  private DateFunctions() {}

  static void addTo(FunctionEntries table) {
    addParts(table);
    table.add(DateAdd.class).direct(ScalarFunction.ADD_DAYS).cannotFail();
    table.add(DateDiff.class).direct(ScalarFunction.DAYS_BETWEEN).cannotFail();
    table
        .add(DateSub.class)
        .engine(DateFunctions::subtractDays)
        .cannotFail()
        .signature("date: date_sub($date, $int)")
        .example("date_sub(dt, n)");
    table
        .add(AddMonths.class)
        .kernel(DateKernels::addMonths)
        .signature("date: add_months($date, $int)")
        .example("add_months(dt, n)");
    table
        .add(LastDay.class)
        .kernel(DateKernels::lastDay)
        .cannotFail()
        .signature("date: last_day($date)")
        .example("last_day(dt)");
    table
        .add(NextDay.class)
        .kernel(DateKernels::nextDay)
        .signature("date: next_day($date, {'MO';'sunday'})")
        .example("next_day(dt, 'Mon')");
    table
        .add(TruncDate.class)
        .kernel(Truncation::ofDate)
        .signature("date: trunc($date, {'year';'quarter';'mm';'week'})")
        .example("trunc(dt, 'month')");
    table
        .add(MakeDate.class)
        .kernel(DateKernels::make)
        .signature("date: make_date({$int;2020}, {$int;2}, $int)")
        .example("make_date(2024, n, 1)");
    table
        .add(UnixDate.class)
        .engine((call, scope) -> Epoch.days(scope.translate(call.child())))
        .cannotFail()
        .signature("int: unix_date($date)");
    table
        .add(DateFromUnixDate.class)
        .engine((call, scope) -> Epoch.date(scope.translate(call.child())))
        .cannotFail()
        .signature("date: date_from_unix_date($int)");
  }

  private static void addParts(FunctionEntries table) {
    table.add(Year.class).direct(ScalarFunction.YEAR).cannotFail();
    table.add(Month.class).direct(ScalarFunction.MONTH).cannotFail();
    table.add(DayOfMonth.class).direct(ScalarFunction.DAY).cannotFail();
    table.add(Quarter.class).direct(ScalarFunction.QUARTER).cannotFail();
    // 1970 began on a Thursday.
    table
        .add(WeekDay.class)
        .engine((call, scope) -> weekday(scope.translate(call.child()), 3))
        .cannotFail()
        .signature("int: {weekday;dayofweek;dayofyear;weekofyear}($date)");
    table
        .add(DayOfWeek.class)
        .engine(
            (call, scope) ->
                Epoch.plus(weekday(scope.translate(call.child()), 4), 1).cast(Simple.INT32))
        .cannotFail()
        .example("dayofweek(dt)");
    table
        .add(DayOfYear.class)
        .direct(ScalarFunction.DAY_OF_YEAR)
        .cannotFail()
        .example("dayofyear(dt)");
    table
        .add(WeekOfYear.class)
        .kernel(DateKernels::weekOfYear)
        .cannotFail()
        .example("weekofyear(dt)");
    table
        .add(YearOfWeek.class)
        .kernel(DateKernels::yearOfWeek)
        .cannotFail()
        .signature("int: extract(YEAROFWEEK FROM $date)");
    table
        .add(PACKAGE + ".DayName")
        .named("dayname")
        .kernel(call -> PatternKernels.name(call, "EEE"))
        .cannotFail()
        .example("dayname(dt)");
    table
        .add(PACKAGE + ".MonthName")
        .named("monthname")
        .kernel(call -> PatternKernels.name(call, "MMM"))
        .cannotFail();
  }

  private static Scalar weekday(Scalar date, int ofFirstDay) {
    return Epoch.part(Epoch.days(date), ofFirstDay, 1, 7);
  }

  private static Scalar subtractDays(DateSub call, Expressions scope) {
    Scalar days = scope.translate(call.days()).cast(Simple.INT32);
    return Scalar.call(
        ScalarFunction.ADD_DAYS,
        Simple.DATE,
        scope.translate(call.startDate()),
        Scalar.call(ScalarFunction.NEGATE, Simple.INT32, days));
  }
}
