package dev.bellows.optimizer.estimate;

import dev.bellows.interop.Logic;
import dev.bellows.settings.OptimizerSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.StringRegexExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/** The share of rows that a condition keeps. */
final class Predicates {
  private static final double UNKNOWN = 0.5;
  private static final double UNKNOWN_RANGE = 1 / 3.0;
  private static final double PATTERN = 0.1;

  /** Where nothing was counted, the number of values is more likely too high than too low. */
  private static final double LEAST_UNCOUNTED = 0.001;

  private final Estimator estimator;
  private final Function<Expression, ColumnEstimate> values;

  Predicates(Estimator estimator, Function<Expression, ColumnEstimate> values) {
    this.estimator = estimator;
    this.values = values;
  }

  /** At independence 1 the product of the shares, and at 0 the least of them. */
  static double combine(List<Double> shares, double independence) {
    double kept = 1;
    double weight = 1;
    for (double share : shares.stream().sorted().toList()) {
      kept *= Math.pow(share, weight);
      weight *= independence;
    }
    return kept;
  }

  double kept(List<Expression> conjuncts) {
    // Two bounds of one value are one range.
    Map<Expression, Range> ranges = new LinkedHashMap<>();
    List<Double> shares = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      Range.of(conjunct)
          .ifPresentOrElse(
              range -> ranges.merge(range.value(), range, Range::and),
              () -> shares.add(kept(conjunct)));
    }
    ranges.values().forEach(range -> shares.add(range.share(values.apply(range.value()))));
    return combine(shares, OptimizerSettings.filterIndependence(SQLConf.get()));
  }

  private double kept(Expression test) {
    if (test instanceof Or either) {
      double left = kept(Logic.conjuncts(either.left()));
      double right = kept(Logic.conjuncts(either.right()));
      return left + right - left * right;
    } else if (test instanceof Not not) {
      return Math.max(PATTERN, 1 - kept(Logic.conjuncts(not.child())));
    } else if (test instanceof IsNotNull present) {
      return 1 - values.apply(present.child()).nulls();
    } else if (test instanceof IsNull absent) {
      return Math.max(LEAST_UNCOUNTED, values.apply(absent.child()).nulls());
    } else if (test instanceof EqualTo || test instanceof EqualNullSafe) {
      return Math.min(oneValue(test.children().head()), oneValue(test.children().last()));
    } else if (test instanceof In in) {
      return Math.min(1, in.list().size() * oneValue(in.value()));
    } else if (test instanceof InSet in) {
      return Math.min(1, in.hset().size() * oneValue(in.child()));
    } else if (test instanceof InSubquery in) {
      LogicalPlan list = in.query().plan();
      return values
          .apply(in.values().head())
          .shareMatching(estimator.values(list, list.output().head()));
    } else if (test instanceof BinaryComparison) {
      return UNKNOWN_RANGE;
    } else if (test instanceof StringPredicate || test instanceof StringRegexExpression) {
      return PATTERN;
    }
    // These repeat what a join does.
    return test instanceof DynamicPruning
            || test instanceof BloomFilterMightContain
            || test instanceof Literal
        ? 1
        : UNKNOWN;
  }

  private double oneValue(Expression value) {
    ColumnEstimate column = values.apply(value);
    double least = value instanceof Attribute ? LEAST_UNCOUNTED : PATTERN / 2;
    return column.counted() ? 1 / column.distinct() : Math.max(least, 1 / column.distinct());
  }

  private record Range(Expression value, double low, double high) {
    static Optional<Range> of(Expression test) {
      boolean less = test instanceof LessThan || test instanceof LessThanOrEqual;
      if (!less && !(test instanceof GreaterThan || test instanceof GreaterThanOrEqual)) {
        return Optional.empty();
      }
      Expression left = test.children().head();
      Expression right = test.children().last();
      if (!((left instanceof Literal ? left : right) instanceof Literal bound)) {
        return Optional.empty();
      }
      Expression value = left instanceof Literal ? right : left;
      double at = ColumnEstimate.position(bound.value());
      return Optional.of(
          less != left instanceof Literal
              ? new Range(value, Double.NEGATIVE_INFINITY, at)
              : new Range(value, at, Double.POSITIVE_INFINITY));
    }

    Range and(Range other) {
      return new Range(value, Math.max(low, other.low), Math.min(high, other.high));
    }

    double share(ColumnEstimate column) {
      double covered =
          (Math.min(high, column.max()) - Math.max(low, column.min()))
              / (column.max() - column.min());
      return Double.isFinite(covered)
          ? Math.min(1, Math.max(0, covered) + 1 / column.distinct())
          : UNKNOWN_RANGE;
    }
  }
}
