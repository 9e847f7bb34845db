package dev.bellows.optimizer.estimate;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Spelling;
import dev.bellows.interop.Trees;
import dev.bellows.settings.OptimizerSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.NumericType;

/** Estimates the parts of one logical plan, and remembers them. Not safe for several threads. */
public final class Estimator {
  /** Nothing tells how totals are spread, but a threshold on them is there to pick out a few. */
  private static final double KEPT_BY_HAVING = 0.1;

  private final IdentityHashMap<LogicalPlan, Double> rows = new IdentityHashMap<>();
  private final IdentityHashMap<LogicalPlan, Map<ExprId, ColumnEstimate>> columns =
      new IdentityHashMap<>();
  private final Map<Long, LogicalPlan> definitions = new HashMap<>();

  /** For a plan that may have CTEs at its top. */
  public static Estimator of(LogicalPlan root) {
    Estimator estimator = new Estimator();
    for (LogicalPlan node : Trees.nodes(root)) {
      if (node instanceof CTERelationDef cte) {
        estimator.definitions.put(cte.id(), cte.child());
      }
    }
    return estimator;
  }

  /** Whether something tells the size of each of its tables. */
  public boolean knows(LogicalPlan plan) {
    if (plan instanceof CTERelationRef reference) {
      return definition(reference).filter(this::knows).isPresent();
    }
    return table(plan)
        .map(TableEstimate::known)
        .orElseGet(() -> Trees.children(plan).stream().allMatch(this::knows));
  }

  /** At least one. */
  public double rows(LogicalPlan plan) {
    Double known = rows.get(plan);
    if (known == null) {
      known = Math.max(1, count(plan));
      rows.put(plan, known);
    }
    return known;
  }

  /**
   * The values of an expression over the plan's columns, or over those of an operator beneath it.
   */
  public ColumnEstimate values(LogicalPlan plan, Expression value) {
    if (value instanceof Attribute column) {
      Map<ExprId, ColumnEstimate> known = columns.computeIfAbsent(plan, same -> new HashMap<>());
      ColumnEstimate estimate = known.get(column.exprId());
      if (estimate == null) {
        estimate = column(plan, column).atMost(rows(plan));
        known.put(column.exprId(), estimate);
      }
      return estimate;
    }
    if (value instanceof Alias
        || (value instanceof Cast cast
            && cast.dataType() instanceof NumericType
            && cast.child().dataType() instanceof NumericType)) {
      return values(plan, value.children().head());
    }
    double distinct = 1;
    double stored = 1;
    for (Attribute input : Scala.list(value.references())) {
      distinct *= values(plan, input).distinct();
      stored *= values(plan, input).stored();
    }
    double most = Derived.mostValues(value, argument -> values(plan, argument));
    return ColumnEstimate.unknown(Math.min(stored, most)).atMost(Math.min(distinct, rows(plan)));
  }

  /** The share of the pairs of rows that a join keeps, from the shares that its equalities keep. */
  public static double keptByClauses(List<Double> shares) {
    return Predicates.combine(shares, OptimizerSettings.joinIndependence(SQLConf.get()));
  }

  /** The share of rows that a condition over the columns of a plan keeps. */
  public double kept(LogicalPlan plan, List<Expression> conjuncts) {
    return new Predicates(this, value -> values(plan, value)).kept(conjuncts);
  }

  /**
   * Present for a leaf, and for a filter over one, where it counts the partitions that are read.
   */
  Optional<TableEstimate> table(LogicalPlan plan) {
    if (plan instanceof Filter filter && filter.child() instanceof LogicalRelation leaf) {
      return Optional.of(
          TableEstimate.of(
              leaf, TableEstimate.partitionFilters(leaf, Logic.conjuncts(filter.condition()))));
    }
    return plan.children().isEmpty()
            && !(plan instanceof LogicalQueryStage || plan instanceof CTERelationRef)
        ? Optional.of(TableEstimate.of(plan, List.of()))
        : Optional.empty();
  }

  private Optional<LogicalPlan> definition(CTERelationRef reference) {
    return Optional.ofNullable(definitions.get(reference.cteId()));
  }

  private double count(LogicalPlan plan) {
    if (plan instanceof Filter filter) {
      double kept = input(filter).kept(rowFilters(filter));
      return inputRows(filter) * (testsTotals(filter) ? Math.min(kept, KEPT_BY_HAVING) : kept);
    } else if (plan instanceof LogicalQueryStage stage) {
      return stage.stats().isRuntime() && stage.stats().rowCount().isDefined()
          ? stage.stats().rowCount().get().toDouble()
          : rows(stage.logicalPlan());
    } else if (plan instanceof CTERelationRef reference) {
      return definition(reference)
          .map(this::rows)
          .orElseGet(() -> TableEstimate.of(plan, List.of()).rows());
    } else if (plan.children().isEmpty()) {
      return TableEstimate.of(plan, List.of()).rows();
    } else if (plan instanceof Join join) {
      return joined(join);
    } else if (plan instanceof Aggregate aggregate) {
      double groups = 1;
      for (Expression key : Scala.list(aggregate.groupingExpressions())) {
        groups *= values(aggregate.child(), key).distinct();
      }
      return Math.min(groups, rows(aggregate.child()));
    } else if (plan instanceof Expand expand) {
      return rows(expand.child()) * expand.projections().size();
    } else if (plan instanceof WithCTE query) {
      return rows(query.plan());
    }
    double input = Trees.children(plan).stream().mapToDouble(this::rows).sum();
    return plan instanceof GlobalLimit limit && limit.limitExpr() instanceof Literal most
        ? Math.min(input, ColumnEstimate.position(most.value()))
        : input;
  }

  private static boolean testsTotals(Filter filter) {
    LogicalPlan input =
        filter.child() instanceof LogicalQueryStage started
            ? started.logicalPlan()
            : filter.child();
    return input instanceof Aggregate
        && Logic.conjuncts(filter.condition()).stream()
            .anyMatch(BinaryComparison.class::isInstance);
  }

  private double inputRows(Filter filter) {
    return table(filter).map(TableEstimate::rows).orElseGet(() -> rows(filter.child()));
  }

  private ColumnEstimate inputValues(Filter filter, Expression value) {
    Optional<TableEstimate> table = table(filter);
    return table.isPresent() && value instanceof Attribute column
        ? table.get().columns().apply(Spelling.asIn(filter.child(), column))
        : values(filter.child(), value);
  }

  private Predicates input(Filter filter) {
    return new Predicates(this, value -> inputValues(filter, value));
  }

  private static List<Expression> rowFilters(Filter filter) {
    List<Expression> conjuncts = new ArrayList<>(Logic.conjuncts(filter.condition()));
    conjuncts.removeAll(TableEstimate.partitionFilters(filter.child(), conjuncts));
    return conjuncts;
  }

  private double joined(Join join) {
    double left = rows(join.left());
    double right = rows(join.right());
    List<Double> equalities = new ArrayList<>();
    List<Double> matches = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression clause : Logic.conjuncts(join.condition())) {
      Optional<Equality> equality =
          Equality.between(clause, join.left().outputSet(), join.right().outputSet());
      if (equality.isPresent()) {
        ColumnEstimate leftKey = values(join.left(), equality.get().left());
        ColumnEstimate rightKey = values(join.right(), equality.get().right());
        equalities.add(1 / ColumnEstimate.domain(leftKey, rightKey));
        matches.add(leftKey.shareMatching(rightKey));
      } else {
        others.add(clause);
      }
    }
    double rest =
        new Predicates(
                this,
                value ->
                    values(
                        value.references().subsetOf(join.left().outputSet())
                            ? join.left()
                            : join.right(),
                        value))
            .kept(others);
    double inner = left * right * keptByClauses(equalities) * rest;
    double matching = keptByClauses(matches) * rest;
    JoinType type = join.joinType();
    if (type instanceof InnerLike) {
      return inner;
    } else if (type instanceof LeftSemi$) {
      return left * matching;
    } else if (type instanceof LeftAnti$) {
      return left * Math.max(0.25, 1 - matching);
    } else if (type instanceof LeftOuter$) {
      return Math.max(inner, left);
    } else if (type instanceof RightOuter$) {
      return Math.max(inner, right);
    }
    return type instanceof FullOuter$ ? Math.max(inner, Math.max(left, right)) : left;
  }

  private ColumnEstimate column(LogicalPlan plan, Attribute column) {
    int position = plan.output().indexWhere(output -> output.exprId().equals(column.exprId()));
    if (plan instanceof LogicalQueryStage stage) {
      return values(stage.logicalPlan(), column).resized(rows(stage.logicalPlan()), rows(stage));
    } else if (position < 0) {
      return Trees.nodes(plan).stream()
          .filter(node -> node.outputSet().contains(column))
          .findFirst()
          .map(node -> values(node, column))
          .orElseGet(() -> ColumnEstimate.unknown(rows(plan)));
    } else if (plan instanceof Filter filter) {
      List<Expression> own =
          rowFilters(filter).stream()
              .filter(test -> test.references().size() == 1 && test.references().contains(column))
              .toList();
      double share = input(filter).kept(own);
      ColumnEstimate before = inputValues(filter, column);
      return before
          .withDistinct(before.distinct() * share)
          .resized(Math.max(rows(plan), inputRows(filter) * share), rows(plan));
    } else if (plan instanceof Project project) {
      return values(project.child(), (Expression) project.projectList().apply(position));
    } else if (plan instanceof Aggregate aggregate) {
      Expression result = (Expression) aggregate.aggregateExpressions().apply(position);
      return Trees.any(result, AggregateExpression.class::isInstance)
          ? ColumnEstimate.unknown(rows(plan))
          : values(aggregate.child(), result);
    } else if (plan instanceof Union) {
      return Collections.max(
          Trees.children(plan).stream()
              .map(branch -> values(branch, branch.output().apply(position)))
              .toList(),
          Comparator.comparingDouble(ColumnEstimate::distinct));
    } else if (plan instanceof CTERelationRef reference) {
      return definition(reference)
          .map(cte -> values(cte, cte.output().apply(position)))
          .orElseGet(() -> ColumnEstimate.unknown(rows(plan)));
    } else if (plan.children().isEmpty()) {
      return TableEstimate.of(plan, List.of()).columns().apply(Spelling.asIn(plan, column));
    }
    return Trees.children(plan).stream()
        .filter(child -> child.outputSet().contains(column))
        .findFirst()
        .map(child -> values(child, column).resized(Math.max(rows(child), rows(plan)), rows(plan)))
        .orElseGet(() -> ColumnEstimate.unknown(rows(plan)));
  }
}
