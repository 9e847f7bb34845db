package dev.bellows.optimizer.share;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Logic;
import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import dev.bellows.optimizer.estimate.Estimator;
import dev.bellows.optimizer.estimate.PlanCost;
import dev.bellows.plan.Notes;
import dev.bellows.settings.Switch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.optimizer.CombineFilters;
import org.apache.spark.sql.catalyst.plans.Cross$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Makes one aggregate of several over the same source: the branches of a union, scalar subqueries,
 * and totals that are joined side by side.
 */
public final class ScanOnce {
  private final Estimator estimator = new Estimator();

  private ScanOnce() {}

  public static LogicalPlan apply(LogicalPlan plan) {
    ScanOnce rule = new ScanOnce();
    return rule.rewrite(rule.withMergedSubqueries(plan));
  }

  private LogicalPlan rewrite(LogicalPlan plan) {
    if (plan instanceof Union union) {
      return Trees.mapChildren(withMergedBranches(union), this::rewrite);
    }
    return Trees.mapChildren(isCrossJoin(plan) ? withMergedTotals(plan) : plan, this::rewrite);
  }

  private List<Clusters.Cluster> clusters(List<LogicalPlan> plans) {
    return Clusters.among(
        plans.stream().filter(plan -> PlanMerger.core(plan) instanceof Aggregate).toList(),
        this::pays);
  }

  /** Branches that read different partitions, for one, have nothing to share. */
  private boolean pays(Clusters.Cluster cluster) {
    LogicalPlan merged = CombineFilters.apply(cluster.merged().plan());
    return estimator.knows(merged)
        && PlanCost.of(merged, estimator)
            < cluster.members().stream()
                .mapToDouble(member -> PlanCost.of(member, estimator))
                .sum();
  }

  private LogicalPlan withMergedBranches(Union union) {
    List<LogicalPlan> branches = new ArrayList<>(Trees.<LogicalPlan>children(union));
    List<Clusters.Cluster> clusters =
        Trees.identitySet(branches).size() == branches.size() ? clusters(branches) : List.of();
    for (Clusters.Cluster cluster : clusters) {
      replace(branches, cluster, stacked(cluster, Scala.list(union.output())));
    }
    if (clusters.isEmpty()) {
      return union;
    }
    return branches.size() == 1 ? branches.get(0) : new Union(Scala.seq(branches), false, false);
  }

  private static void replace(
      List<LogicalPlan> plans, Clusters.Cluster cluster, LogicalPlan merged) {
    plans.replaceAll(plan -> plan == cluster.members().get(0) ? merged : plan);
    plans.removeIf(Trees.identitySet(cluster.members())::contains);
  }

  /** A row for each branch that has the group, as the columns of the first branch. */
  private static LogicalPlan stacked(Clusters.Cluster cluster, List<Attribute> ofUnion) {
    List<Seq<Expression>> rows = new ArrayList<>();
    for (View view : cluster.merged().views()) {
      Expression present = Logic.all(view.conditions());
      List<Expression> row = new ArrayList<>();
      for (Expression value :
          view.rewriteAll(Scala.list(cluster.members().get(rows.size()).output()))) {
        row.add(
            view.conditions().isEmpty() || !FallibleExpressions.anywhere(value)
                ? value
                : new If(present, value, new Literal(null, value.dataType())));
      }
      row.add(present);
      rows.add(Scala.seq(row));
    }
    List<Attribute> columns =
        ofUnion.stream().map(column -> Columns.fresh(column.dataType())).toList();
    Attribute present = Columns.fresh(DataTypes.BooleanType);
    LogicalPlan all =
        new Expand(
            Scala.seq(rows),
            Scala.seq(Stream.concat(columns.stream(), Stream.of(present)).toList()),
            cluster.merged().plan());
    List<NamedExpression> named =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    Columns.inPlaceOf(
                        columns.get(i),
                        cluster
                            .members()
                            .get(0)
                            .output()
                            .apply(i)
                            .withNullability(ofUnion.get(i).nullable())))
            .toList();
    return noted(
        new Project(
            Scala.seq(named),
            Logic.filter(cluster.merged().isUniform() ? List.of() : List.of(present), all)),
        cluster,
        "branches of a union");
  }

  private LogicalPlan withMergedTotals(LogicalPlan join) {
    List<LogicalPlan> sides = sides(join);
    List<Clusters.Cluster> clusters = clusters(sides.stream().filter(ScanOnce::isTotal).toList());
    for (Clusters.Cluster cluster : clusters) {
      List<NamedExpression> columns = new ArrayList<>();
      for (int i = 0; i < cluster.members().size(); i++) {
        columns.addAll(
            cluster.merged().views().get(i).as(Scala.list(cluster.members().get(i).output())));
      }
      replace(
          sides,
          cluster,
          noted(
              new Project(Scala.seq(columns), cluster.merged().plan()), cluster, "joined totals"));
    }
    return clusters.isEmpty()
        ? join
        : new Project(
            Scala.seq(Scala.list(join.output())),
            sides.stream()
                .reduce(
                    (left, right) ->
                        new Join(left, right, Cross$.MODULE$, Option.empty(), JoinHint.NONE()))
                .orElseThrow());
  }

  private static boolean isCrossJoin(LogicalPlan plan) {
    return plan instanceof Join join
        && join.joinType() instanceof InnerLike
        && join.condition().isEmpty()
        && join.hint().isEmpty()
        && isTotal(join.right());
  }

  private static List<LogicalPlan> sides(LogicalPlan plan) {
    List<LogicalPlan> sides = isCrossJoin(plan) ? sides(plan.children().head()) : new ArrayList<>();
    sides.add(isCrossJoin(plan) ? plan.children().last() : plan);
    return sides;
  }

  /** Whether it gives exactly one row. */
  private static boolean isTotal(LogicalPlan plan) {
    return plan instanceof Project project
        ? isTotal(project.child())
        : plan instanceof Aggregate total && total.groupingExpressions().isEmpty();
  }

  /** Each becomes a field of one subquery, which Spark runs once. */
  private LogicalPlan withMergedSubqueries(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.SCALAR_SUBQUERY())
        || !SQLConf.get().subqueryReuseEnabled()) {
      return plan;
    }
    List<LogicalPlan> totals =
        Trees.nodes(plan).stream()
            .flatMap(node -> Scala.list(node.expressions()).stream())
            .flatMap(value -> Trees.nodes(value).stream())
            .flatMap(
                part ->
                    part instanceof ScalarSubquery scalar
                            && !scalar.isCorrelated()
                            && isTotal(scalar.plan())
                        ? Stream.of(scalar.plan())
                        : Stream.empty())
            .distinct()
            .toList();
    Map<LogicalPlan, Expression> fields = new HashMap<>();
    for (Clusters.Cluster cluster : clusters(totals)) {
      // Spark reuses equal subqueries by itself.
      if (!cluster.members().stream().allMatch(cluster.members().get(0)::sameResult)) {
        addFields(cluster, fields);
      }
    }
    return plan.transformAllExpressions(
        Scala.rule(
            part ->
                part instanceof ScalarSubquery scalar
                    ? fields.getOrDefault(scalar.plan(), part)
                    : part));
  }

  private static void addFields(Clusters.Cluster cluster, Map<LogicalPlan, Expression> fields) {
    List<Expression> namesAndValues = new ArrayList<>();
    for (int i = 0; i < cluster.members().size(); i++) {
      namesAndValues.add(new Literal(UTF8String.fromString("c" + i), DataTypes.StringType));
      namesAndValues.add(
          cluster.merged().views().get(i).rewrite(cluster.members().get(i).output().head()));
    }
    LogicalPlan struct =
        new Project(
            Scala.seq(List.of(Columns.named(new CreateNamedStruct(Scala.seq(namesAndValues))))),
            cluster.merged().plan());
    LogicalPlan subquery = noted(struct, cluster, "scalar subqueries");
    // Under one id it is also planned once.
    Expression all = LogicalPlanShim.subquery(subquery, NamedExpression$.MODULE$.newExprId());
    for (int i = 0; i < cluster.members().size(); i++) {
      fields.put(cluster.members().get(i), new GetStructField(all, i, Option.empty()));
    }
  }

  private static LogicalPlan noted(LogicalPlan plan, Clusters.Cluster cluster, String what) {
    return Notes.addThroughout(
        Clusters.tidy(plan),
        Switch.SCAN_ONCE.title(),
        "%d %s share one aggregate".formatted(cluster.members().size(), what));
  }
}
