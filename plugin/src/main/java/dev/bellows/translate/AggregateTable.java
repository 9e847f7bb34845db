package dev.bellows.translate;

import static dev.bellows.translate.OrderSensitivity.CHOICE;
import static dev.bellows.translate.OrderSensitivity.NONE;
import static dev.bellows.translate.OrderSensitivity.ROUNDING;

import dev.bellows.aggregate.ModeAccumulator;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.Window;
import dev.bellows.interop.ExpressionShim;
import dev.bellows.interop.Trees;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Kurtosis;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrR2;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrReplacement;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSXY;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Skewness;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;

/** The aggregates that the engine runs, with one entry for each. */
public final class AggregateTable {
  private static final Map<Class<?>, AggregateEntry<?>> ENTRIES = new LinkedHashMap<>();

  static {
    addSums();
    addChoices();
    addCollections();
    addDistributions();
    addMoments();
  }

  private AggregateTable() {}

  private static void addSums() {
    add(Count.class, (count, scopes) -> new Aggregator.Counting())
        .named("count", "count_if", "regr_count")
        .isExact()
        .signature(
            "long: count({*;$any;$any, $any})@",
            "long: count(DISTINCT {$ordered;$ordered, $ordered})@",
            "long: count_if($bool)@",
            "long: regr_count($number, $number)@",
            "map: map('n', int(count(*)@))");
    add(Sum.class, (sum, scopes) -> sum(sum))
        .named("sum", "try_sum")
        .sensitivity(sum -> sum.dataType() instanceof DoubleType ? ROUNDING : NONE)
        .signature(
            "long: sum({$int;$long})@",
            "long: sum(DISTINCT $int)@",
            "long: try_sum({$int;greatest($long, 0);least($long, 0)})@",
            "decimal: {sum;avg}({;;DISTINCT }$decimal % 1000000)@",
            "decimal: {sum;avg;try_sum;try_avg}(abs($decimal))@",
            "double: {sum;avg;try_sum;try_avg}(rint($double * 4) % 1000 / 4)@");
    add(
            Average.class,
            (mean, scopes) ->
                new Aggregator.Mean(plain(mean.sumDataType()), plain(mean.dataType())))
        .named("avg", "mean", "try_avg", "regr_avgx", "regr_avgy")
        .sensitivity(mean -> addsExactly(mean) ? NONE : ROUNDING)
        .signature("double: avg({;;DISTINCT }$int)@", "double: regr_avg{x;y}($int, $int)@");
    folding(BitAndAgg.class, AggregateFunction.BIT_AND)
        .named("bit_and")
        .isExact()
        .signature("int long: {bit_and;bit_or;bit_xor}($T)@");
    folding(BitOrAgg.class, AggregateFunction.BIT_OR).named("bit_or").isExact();
    folding(BitXorAgg.class, AggregateFunction.BIT_XOR).named("bit_xor").isExact();
  }

  private static void addChoices() {
    add(
            Min.class,
            (min, scopes) -> extreme(min, AggregateFunction.MIN, AggregateFunction.MIN_BY, scopes))
        .named("min", "bool_and", "every")
        .isExact()
        .signature(
            "plain struct: {min;max}($T)@",
            "double: {min;max}($double)@ + 0D",
            "bool: {bool_and;bool_or}($bool)@");
    add(
            Max.class,
            (max, scopes) -> extreme(max, AggregateFunction.MAX, AggregateFunction.MAX_BY, scopes))
        .named("max", "bool_or", "any", "some")
        .isExact();
    add(MinBy.class, (min, scopes) -> rankedBy(min, AggregateFunction.MIN_BY, scopes))
        .named("min_by")
        .signature("bool: {min_by;max_by}(true, {$ordered;$struct})@");
    add(MaxBy.class, (max, scopes) -> rankedBy(max, AggregateFunction.MAX_BY, scopes))
        .named("max_by");
    add(First.class, (call, scopes) -> choice(call, AggregateFunction.FIRST, scopes))
        .named("first", "first_value", "any_value")
        .inOrder();
    add(Last.class, (call, scopes) -> choice(call, AggregateFunction.LAST, scopes))
        .named("last", "last_value")
        .inOrder();
    add(PivotFirst.class, (pivot, scopes) -> Pivoting.of(pivot)).named("pivot").isExact();
  }

  private static void addCollections() {
    add(CollectList.class, Collecting::ofList)
        .named("collect_list", "array_agg")
        .inOrder()
        .signature(
            "structs: sort_array(collect_list($struct)@)",
            "doubles: sort_array(collect_list(double($double) + 0D)@)");
    add(CollectSet.class, Collecting::ofSet)
        .named("collect_set")
        .signature(
            "ints: sort_array({collect_list;collect_set}(int($int))@)",
            "strings: sort_array({collect_list;collect_set}($string)@)");
    add("ListAgg", (call, scopes) -> Collecting.ofListAgg((Collect<?>) call, scopes))
        .named("listagg", "string_agg")
        .inOrder()
        .signature(
            "int: length(listagg($string{;, ', '})@)",
            "string: listagg(if($bool, 'é', NULL){;, '-'})@");
  }

  private static void addDistributions() {
    add(HyperLogLogPlusPlus.class, DistinctEstimate::of)
        .named("approx_count_distinct")
        .isExact()
        .signature("long: approx_count_distinct({$ordered;$string;$struct}{;, 0.3})@");
    add(Percentile.class, Counts::ofPercentile)
        .named("percentile", "median", "percentile_cont")
        .isExact()
        .signature(
            "double: percentile({;DISTINCT }$number, {0;0.25;0.5;0.9;1})@ + 0D",
            "double: percentile($number, 0.3, abs($int % 4))@ + 0D",
            "doubles: percentile($int, array(0.7, 0.1))@");
    add(PercentileDisc.class, Counts::ofPercentile)
        .named("percentile_disc")
        .isExact()
        .signature(
            "double: percentile_{cont;disc}({0;0.4;1}) WITHIN GROUP (ORDER BY $number {;DESC})@ + 0D");
    add(ApproximatePercentile.class, Quantiles::new)
        .named("percentile_approx", "approx_percentile")
        .inOrder()
        .inStages()
        .signature("int long: percentile_approx($T, {0;0.5;0.9})@");
    add(Mode.class, Counts::ofMode)
        .named("mode")
        .sensitivity(mode -> ModeAccumulator.isOrdered(mode) ? NONE : CHOICE)
        .signature("int long string: mode($T, true)@");
  }

  private static void addMoments() {
    add(StddevSamp.class, Moments::of)
        .named("stddev", "std", "stddev_samp")
        .rounds()
        .signature("double: round({stddev;stddev_pop;variance;var_pop}($int % 100)@ + 1.23e-7, 4)");
    add(StddevPop.class, Moments::of).named("stddev_pop").rounds();
    add(VarianceSamp.class, Moments::of).named("variance", "var_samp").rounds();
    add(VariancePop.class, Moments::of).named("var_pop").rounds();
    add(Skewness.class, Moments::of)
        .named("skewness")
        .rounds()
        .signature(ifVarying("var_pop($int1 % 100)@", "{skewness;kurtosis}($int1 % 100)@"));
    add(Kurtosis.class, Moments::of).named("kurtosis").rounds();
    add(Corr.class, Moments::of).named("corr").rounds().signature(ofPair("{corr;regr_r2}"));
    add(RegrR2.class, Moments::of).named("regr_r2").rounds();
    add(CovSample.class, Moments::of)
        .named("covar_samp")
        .rounds()
        .signature(ofPair("covar_{pop;samp}"));
    add(CovPopulation.class, Moments::of).named("covar_pop").rounds();
    add(RegrSXY.class, Moments::of)
        .named("regr_sxy")
        .rounds()
        .signature(ofPair("regr_s{xx;xy;yy}"));
    add(RegrReplacement.class, Moments::of).named("regr_sxx", "regr_syy").rounds();
    add(RegrSlope.class, Moments::ofRegression)
        .named("regr_slope")
        .rounds()
        .signature(ofPair("regr_{slope;intercept}"));
    add(RegrIntercept.class, Moments::ofRegression).named("regr_intercept").rounds();
    // The pandas API on Spark has its own.
    for (String name : List.of("Stddev", "Variance", "Skewness", "Kurtosis", "Covar")) {
      add("Pandas" + name, (call, scopes) -> Moments.of((DeclarativeAggregate) call, scopes))
          .rounds();
    }
  }

  public static List<AggregateEntry<?>> entries() {
    return List.copyOf(ENTRIES.values());
  }

  static Set<Class<?>> kinds() {
    return Collections.unmodifiableSet(ENTRIES.keySet());
  }

  static Aggregator of(Expression function, Scopes scopes) {
    return find(function)
        .orElseThrow(() -> new UnsupportedPlanException(nameOf(function)))
        .translate(function, scopes);
  }

  /** Names the first aggregate of an operator that has no entry, such as a pandas function. */
  static Optional<String> missingIn(SparkPlan operator) {
    return Trees.expressions(operator).stream()
        .filter(AggregateExpression.class::isInstance)
        .map(call -> ((AggregateExpression) call).aggregateFunction())
        .filter(function -> find(function).isEmpty())
        .map(AggregateTable::nameOf)
        .findFirst();
  }

  static OrderSensitivity sensitivity(Expression function) {
    return find(function).map(entry -> entry.sensitivityOf(function)).orElse(CHOICE);
  }

  static boolean followsOrder(AggregateExpression call) {
    return find(call.aggregateFunction()).filter(AggregateEntry::followsOrder).isPresent();
  }

  static boolean needsStages(AggregateExpression call) {
    return find(call.aggregateFunction()).filter(AggregateEntry::needsStages).isPresent();
  }

  private static Optional<AggregateEntry<?>> find(Expression function) {
    return Optional.ofNullable(ENTRIES.get(function.getClass()));
  }

  /** A user's aggregate goes by the name that it was registered under, or by its class. */
  private static String nameOf(Expression function) {
    return "the aggregate "
        + (function instanceof UserDefinedExpression users ? users.name() : function.prettyName());
  }

  static Scalar argument(Expression function, Expressions scope) {
    List<Scalar> arguments = scope.arguments(function);
    if (arguments.size() == 1) {
      return arguments.get(0);
    }
    if (arguments.isEmpty()) {
      throw new UnsupportedPlanException(function.prettyName() + " of no column");
    }
    // Only count takes several, and it counts the rows that have them all.
    Scalar complete =
        Conditions.all(
            arguments.stream()
                .map(value -> Scalar.test(ScalarFunction.IS_NOT_NULL, value))
                .toList());
    return Scalar.choose(
        complete, Conditions.truth(true), Conditions.nullOf(ValueType.Simple.BOOLEAN));
  }

  static Window.Nulls nulls(Expression function) {
    boolean ignores =
        (function instanceof First first && first.ignoreNulls())
            || (function instanceof Last last && last.ignoreNulls())
            || (function instanceof OffsetWindowFunction offset && offset.ignoreNulls());
    return ignores ? Window.Nulls.IGNORE : Window.Nulls.RESPECT;
  }

  private static Aggregator sum(Sum sum) {
    ValueType type = Types.ofKey(sum.dataType());
    if (type instanceof ValueType.Decimal) {
      return new Aggregator.DecimalSum(type);
    } else if (ExpressionShim.evalMode(sum).equals(EvalMode.TRY()) && type.isInteger()) {
      return new TrySum(type);
    }
    boolean wraps =
        sum.dataType() instanceof IntegralType
            && ExpressionShim.evalMode(sum).equals(EvalMode.LEGACY());
    return new Aggregator.Folding(
        wraps ? AggregateFunction.WRAPPING_SUM : AggregateFunction.SUM, type);
  }

  /** The mean of narrow integers is summed in a double, which holds them exactly up to 2^53. */
  private static boolean addsExactly(Average mean) {
    return !(mean.dataType() instanceof DoubleType)
        || mean.child() instanceof UnscaledValue
        || (mean.child().dataType() instanceof IntegralType
            && mean.child().dataType().defaultSize() < Long.BYTES);
  }

  private static Aggregator rankedBy(MaxMinBy call, AggregateFunction function, Scopes scopes) {
    return new Ranking.By(Ranking.of(function, call.orderingExpr(), call.dataType(), scopes));
  }

  private static Aggregator choice(Expression call, AggregateFunction function, Scopes scopes) {
    return new Aggregator.Choice(function, nulls(call), scopes);
  }

  private static Aggregator extreme(
      Expression call, AggregateFunction ofValues, AggregateFunction ofStructs, Scopes scopes) {
    return call.dataType() instanceof StructType
        ? new Ranking.Itself(Ranking.of(ofStructs, call, call.dataType(), scopes))
        : new Aggregator.Folding(ofValues, Types.ofKey(call.dataType()));
  }

  private static ValueType plain(DataType type) {
    if (!Types.isPlain(type)) {
      throw Types.unsupported(type);
    }
    return Types.of(type);
  }

  private static String ofPair(String function) {
    String pair = "($int1 % 100, $int2 % 100)@";
    return ifVarying("least(regr_sxx" + pair + ", regr_syy" + pair + ")", function + pair);
  }

  /** Spark's merge can leave equal values a trace of spread, and a ratio of traces is anything. */
  private static String ifVarying(String spread, String call) {
    return "double: if(" + spread + " < 1e-9, NULL, round(" + call + " + 1.23e-7, 4) + 0D)";
  }

  private static <E extends Expression> AggregateEntry<E> folding(
      Class<E> kind, AggregateFunction function) {
    return add(
        kind, (call, scopes) -> new Aggregator.Folding(function, Types.ofKey(call.dataType())));
  }

  private static <E extends Expression> AggregateEntry<E> add(
      Class<E> kind, BiFunction<E, Scopes, Aggregator> rule) {
    AggregateEntry<E> entry = new AggregateEntry<>(kind, rule);
    ENTRIES.put(kind, entry);
    return entry;
  }

  /** For a class that some Spark lacks, where the entry is then left out. */
  private static AggregateEntry<Expression> add(
      String simpleName, BiFunction<Expression, Scopes, Aggregator> rule) {
    AggregateEntry<Expression> entry = new AggregateEntry<>(Expression.class, rule);
    try {
      String name = Count.class.getPackageName() + "." + simpleName;
      ENTRIES.put(Class.forName(name, false, Count.class.getClassLoader()), entry);
    } catch (ClassNotFoundException e) {
      // No plan can hold it.
    }
    return entry;
  }
}
