package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.time.DateKernels;
import dev.bellows.kernel.time.Intervals;
import dev.bellows.kernel.time.Zones;
import dev.bellows.values.Days;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.DateAddInterval;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.MonthsBetween;
import org.apache.spark.sql.catalyst.expressions.MultiplyDTInterval;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DayTimeIntervalType;

/** Adding intervals to dates and timestamps, and measuring between them. */
final class IntervalFunctions {
  private static final String PACKAGE = Expression.class.getPackageName();

  private IntervalFunctions() {}

  static void addTo(FunctionEntries table) {
    // Spark 4.1 renamed the class.
    addition(table.add(PACKAGE + ".TimeAdd"));
    addition(table.add(PACKAGE + ".TimestampAddInterval"))
        .signature("timestamp ntz: $T {+;-} {INTERVAL '1 2' DAY TO HOUR;$int * INTERVAL 1 HOUR}")
        .example("ts + INTERVAL 90 MINUTES");
    withIntervals(table.add(TimestampAddYMInterval.class))
        .kernel(Intervals::add)
        .example("ts - INTERVAL 1 MONTH");
    withIntervals(table.add(DateAddYMInterval.class))
        .kernel(DateKernels::addMonths)
        .example("dt + INTERVAL 1 YEAR");
    withIntervals(table.add(DateAddInterval.class))
        .kernel(DateKernels::addInterval)
        .signature("date timestamp ntz: $T + make_interval(0, 1, 0, 2)");
    withIntervals(table.add(MultiplyDTInterval.class)).kernel(Intervals::multiply);
    withIntervals(table.add(ExtractANSIIntervalDays.class))
        .kernel(call -> Formulas.unary(call, micros -> micros / Days.DAY))
        .cannotFail()
        .signature("date: $date {+;-} ($date - $date)");
    withIntervals(table.add(MultiplyYMInterval.class)).kernel(Intervals::multiply);
    withIntervals(table.add(SubtractTimestamps.class))
        .engine(IntervalFunctions::subtractInFixedZone)
        .kernel(Intervals::subtract)
        .example("ts - TIMESTAMP '2024-01-01'");
    withIntervals(table.add(SubtractDates.class)).engine(IntervalFunctions::subtractDates);
    table
        .add(TimestampAdd.class)
        .named("timestampadd")
        .kernel(Intervals::addUnits)
        .signature("timestamp ntz: timestampadd({MINUTE;HOUR;DAY;WEEK;QUARTER}, $int, $T)")
        .example("timestampadd(DAY, n, ts)");
    table
        .add(TimestampDiff.class)
        .named("timestampdiff")
        .kernel(Intervals::unitsBetween)
        .signature("long: timestampdiff({SECOND;DAY;WEEK;MONTH;YEAR}, $timestamp, $timestamp)")
        .example("timestampdiff(MONTH, ntz, ts)");
    table
        .add(MonthsBetween.class)
        .kernel(Intervals::monthsBetween)
        .signature("double: months_between($timestamp, {$date;$timestamp}{;, false})")
        .example("months_between(ts, dt)");
  }

  private static FunctionEntry<?> addition(FunctionEntry<Expression> entry) {
    return withIntervals(entry).engine(IntervalFunctions::addInFixedZone).kernel(Intervals::add);
  }

  private static <E extends Expression> FunctionEntry<E> withIntervals(FunctionEntry<E> entry) {
    return entry.forAnyType().when(IntervalFunctions::hasKnownTypes);
  }

  private static boolean hasKnownTypes(Expression call) {
    return !(call.dataType() instanceof CalendarIntervalType)
        && call.children()
            .forall(
                child ->
                    Types.isPlain(child.dataType())
                        || child.dataType() instanceof AnsiIntervalType
                        || child.dataType() instanceof CalendarIntervalType);
  }

  private static Scalar addInFixedZone(Expression call, Expressions scope) {
    Expression start = call.children().head();
    Expression interval = call.children().last();
    if (!Zones.of(call, start).isFixed() || !(interval.dataType() instanceof DayTimeIntervalType)) {
      throw new UnsupportedPlanException("adding days of more than one length");
    }
    Scalar micros = Epoch.micros(scope.translate(start));
    return Epoch.timestamp(
        Scalar.call(ScalarFunction.ADD, Simple.INT64, micros, scope.translate(interval)));
  }

  private static Scalar subtractInFixedZone(SubtractTimestamps call, Expressions scope) {
    if (!Zones.of(call, call.left()).isFixed()) {
      throw new UnsupportedPlanException("subtracting times of more than one offset");
    }
    List<Scalar> micros = scope.arguments(call).stream().map(Epoch::micros).toList();
    return Scalar.call(ScalarFunction.SUBTRACT, Simple.INT64, micros);
  }

  private static Scalar subtractDates(SubtractDates call, Expressions scope) {
    return Epoch.times(
        Scalar.call(ScalarFunction.DAYS_BETWEEN, Simple.INT32, scope.arguments(call)), Days.DAY);
  }
}
