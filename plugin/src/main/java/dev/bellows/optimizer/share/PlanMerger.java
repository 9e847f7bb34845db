package dev.bellows.optimizer.share;

import dev.bellows.interop.Logic;
import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import dev.bellows.plan.UserCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Merges plans that differ only in their filters, columns and aggregate functions. The merged plan
 * has rows that one of them lacks, so an expression that can fail is never moved in front of those.
 */
final class PlanMerger {
  /** Each projection is written into the next, which could grow without bound. */
  private static final int MAX_EXPRESSION_NODES = 500;

  private PlanMerger() {}

  static Optional<Merged> merge(List<LogicalPlan> plans) {
    List<LogicalPlan> cores = plans.stream().map(PlanMerger::core).toList();
    if (cores.stream().map(Object::getClass).distinct().count() > 1
        || !Sources.mayBeReadTogether(plans)) {
      return Optional.empty();
    }
    return mergeCores(cores).flatMap(merged -> withRowOperators(plans, merged));
  }

  /** What lies beneath the filters and projections at the top of a plan. */
  static LogicalPlan core(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter ? core(plan.children().head()) : plan;
  }

  static Optional<Merged> mergeChildren(List<? extends LogicalPlan> plans, int child) {
    return merge(plans.stream().map(plan -> plan.children().apply(child)).toList());
  }

  /** Whether it may be computed for any row, and in any operator. */
  static boolean isHarmless(Expression value) {
    return !FallibleExpressions.anywhere(value) && isMovable(value);
  }

  static Set<Expression> canonical(List<Expression> values) {
    return values.stream().map(Expression::canonicalized).collect(Collectors.toSet());
  }

  private static boolean isMovable(Expression value) {
    List<Expression> parts = Trees.nodes(value);
    // A user's function would be called once for each place that it is written into.
    return parts.size() <= MAX_EXPRESSION_NODES
        && !UserCode.isIn(value)
        && parts.stream()
            .noneMatch(
                part ->
                    part instanceof PythonFuncExpression
                        || part instanceof InputFileName
                        || part instanceof OuterReference
                        || (part instanceof PlanExpression<?>
                            && !(part instanceof ScalarSubquery scalar && !scalar.isCorrelated())));
  }

  private static Optional<Merged> mergeCores(List<LogicalPlan> cores) {
    LogicalPlan first = cores.get(0);
    if (first instanceof Aggregate) {
      return AggregateMerger.merge(cores.stream().map(Aggregate.class::cast).toList());
    } else if (first instanceof Join) {
      return mergeJoins(cores.stream().map(Join.class::cast).toList());
    } else if (first instanceof Window) {
      return mergeWindows(cores.stream().map(Window.class::cast).toList());
    }
    return cores.stream().allMatch(core -> Sources.giveSameRows(first, core))
        ? Optional.of(new Merged(first, cores.stream().map(core -> View.of(core, first)).toList()))
        : Optional.empty();
  }

  /** The conditions that all plans have go into the merged one, and the others into the views. */
  private static Optional<Merged> withRowOperators(List<LogicalPlan> plans, Merged cores) {
    List<View> added = new ArrayList<>();
    for (LogicalPlan plan : plans) {
      Optional<View> view = through(plan, cores.views().get(added.size()).where(List.of()));
      if (view.isEmpty()) {
        return Optional.empty();
      }
      added.add(view.get());
    }
    List<Expression> common =
        added.get(0).conditions().stream()
            .filter(
                test ->
                    added.stream()
                        .allMatch(
                            view -> view.conditions().stream().anyMatch(test::semanticEquals)))
            .toList();
    List<View> views = new ArrayList<>();
    boolean differ = false;
    for (View view : added) {
      List<Expression> own =
          view.conditions().stream()
              .filter(test -> common.stream().noneMatch(test::semanticEquals))
              .toList();
      if (!own.stream().allMatch(PlanMerger::isHarmless)) {
        return Optional.empty();
      }
      differ |= !own.isEmpty();
      views.add(
          view.where(
              Stream.concat(cores.views().get(views.size()).conditions().stream(), own.stream())
                  .toList()));
    }
    Merged merged = new Merged(Logic.filter(common, cores.plan()), views);
    if (!merged.isUniform() && common.stream().anyMatch(FallibleExpressions::anywhere)) {
      return Optional.empty();
    }
    return Optional.of(differ ? merged.narrowed() : merged);
  }

  private static Optional<View> through(LogicalPlan plan, View core) {
    if (plan instanceof Filter filter) {
      return through(filter.child(), core)
          .map(
              view ->
                  view.where(
                      Stream.concat(
                              view.conditions().stream(),
                              view.rewriteAll(Logic.conjuncts(filter.condition())).stream())
                          .toList()));
    }
    if (!(plan instanceof Project project)) {
      return Optional.of(core);
    }
    return through(project.child(), core)
        .flatMap(
            view -> {
              Map<ExprId, Expression> columns = new LinkedHashMap<>();
              Scala.list(project.projectList())
                  .forEach(
                      column -> columns.put(column.exprId(), view.rewrite((Expression) column)));
              return columns.values().stream().allMatch(PlanMerger::isMovable)
                  ? Optional.of(new View(columns, view.conditions()))
                  : Optional.empty();
            });
  }

  private static Optional<Merged> mergeJoins(List<Join> joins) {
    Join first = joins.get(0);
    JoinType type = first.joinType();
    if (type instanceof ExistenceJoin
        || !joins.stream()
            .allMatch(join -> join.joinType().equals(type) && join.hint().equals(first.hint()))) {
      return Optional.empty();
    }
    // Another view's rows on an optional side would be matches.
    boolean inner = type instanceof InnerLike;
    boolean optionalLeft = type instanceof RightOuter$ || type instanceof FullOuter$;
    Optional<Merged> left =
        mergeChildren(joins, 0)
            .flatMap(PlanMerger::settled)
            .filter(side -> side.isUniform() || !optionalLeft);
    Optional<Merged> right =
        left.flatMap(any -> mergeChildren(joins, 1))
            .flatMap(PlanMerger::settled)
            .filter(side -> side.isUniform() || inner || type instanceof RightOuter$);
    if (left.isEmpty() || right.isEmpty()) {
      return Optional.empty();
    }
    List<View> views =
        IntStream.range(0, joins.size())
            .mapToObj(i -> left.get().views().get(i).and(right.get().views().get(i)))
            .toList();
    List<List<Expression>> clauses =
        IntStream.range(0, joins.size())
            .mapToObj(i -> views.get(i).rewriteAll(Logic.conjuncts(joins.get(i).condition())))
            .toList();
    boolean uniform = left.get().isUniform() && right.get().isUniform();
    if (clauses.stream().map(PlanMerger::canonical).distinct().count() > 1
        || (!uniform && clauses.get(0).stream().anyMatch(FallibleExpressions::anywhere))) {
      return Optional.empty();
    }
    Join join =
        new Join(
            left.get().plan(),
            right.get().plan(),
            type,
            first.condition().map(any -> Logic.all(clauses.get(0))),
            first.hint());
    // An outer join makes columns nullable.
    View output = View.of(join, join);
    Merged merged =
        new Merged(join, views.stream().map(view -> view.map(output::rewrite)).toList());
    return Optional.of(
        left.get().isUniform() || right.get().isUniform() ? merged : merged.narrowed());
  }

  /** Columns are computed before a join where they can be, since it may repeat or add rows. */
  private static Optional<Merged> settled(Merged side) {
    return side.isUniform()
        ? Optional.of(side.computed())
        : Optional.of(side)
            .filter(
                any ->
                    side.views().stream()
                        .flatMap(view -> view.columns().values().stream())
                        .allMatch(PlanMerger::isHarmless));
  }

  private static Optional<Merged> mergeWindows(List<Window> windows) {
    return mergeChildren(windows, 0)
        .filter(Merged::isUniform)
        .map(Merged::computed)
        .flatMap(
            input -> {
              NewColumns results = new NewColumns();
              List<View> views = new ArrayList<>();
              Set<List<List<Expression>>> frames = new HashSet<>();
              for (Window window : windows) {
                View view = input.views().get(views.size());
                frames.add(
                    Stream.of(window.partitionSpec(), window.orderSpec())
                        .map(
                            keys ->
                                view.rewriteAll(Scala.list(keys)).stream()
                                    .map(Expression::canonicalized)
                                    .toList())
                        .toList());
                Map<ExprId, Expression> columns = new LinkedHashMap<>(view.columns());
                Scala.list(window.windowExpressions())
                    .forEach(
                        result ->
                            columns.put(
                                result.exprId(), results.of(view.rewrite((Expression) result))));
                views.add(new View(columns, List.of()));
              }
              if (frames.size() > 1
                  || !results.all().stream().allMatch(result -> isMovable((Expression) result))) {
                return Optional.empty();
              }
              Window first = windows.get(0);
              View keys = input.views().get(0);
              List<SortOrder> order =
                  keys.rewriteAll(Scala.list(first.orderSpec())).stream()
                      .map(SortOrder.class::cast)
                      .toList();
              return Optional.of(
                  new Merged(
                      LogicalPlanShim.window(
                          first,
                          results.all(),
                          keys.rewriteAll(Scala.list(first.partitionSpec())),
                          order,
                          input.plan()),
                      views));
            });
  }
}
