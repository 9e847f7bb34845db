package dev.bellows.optimizer;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.Seq;

/**
 * Two columns that a join equates. A row of the target whose key the source lacks has no effect on
 * the plan's result, whatever the leaves hold, so links can be applied one after another.
 */
public record KeyLink(End source, End target) {
  /**
   * A column of a leaf.
   *
   * @param grouped an aggregate lies between the leaf and the join
   */
  public record End(SparkPlan leaf, Attribute key, boolean grouped) {}

  /** The links of every join in a plan, between the nodes for which {@code isLeaf} holds. */
  public static List<KeyLink> in(SparkPlan plan, Predicate<SparkPlan> isLeaf) {
    List<KeyLink> links = new ArrayList<>();
    for (SparkPlan node : Trees.nodes(plan)) {
      // For NOT IN, a null key matters although it equals nothing.
      if (node instanceof BaseJoinExec join
          && !(join instanceof BroadcastHashJoinExec hash && hash.isNullAwareAntiJoin())) {
        for (int i = 0; i < join.leftKeys().size(); i++) {
          List<End> left = trace(join.left(), join.leftKeys().apply(i), false, isLeaf);
          List<End> right = trace(join.right(), join.rightKeys().apply(i), false, isLeaf);
          if (followsLeft(join.joinType())) {
            link(left, right, links);
          }
          if (followsRight(join.joinType()) || join.joinType() instanceof LeftSemi$) {
            link(right, left, links);
          }
        }
      }
    }
    return links;
  }

  private static void link(List<End> sources, List<End> targets, List<KeyLink> links) {
    sources.forEach(source -> targets.forEach(target -> links.add(new KeyLink(source, target))));
  }

  /** The leaf columns that hold each value of a key, and whose rows affect only that value's. */
  private static List<End> trace(
      SparkPlan plan, Expression key, boolean grouped, Predicate<SparkPlan> isLeaf) {
    if (!(key instanceof Attribute column)
        || !plan.outputSet().contains(column)
        // Equal floats may differ in their bits.
        || List.of(DataTypes.FloatType, DataTypes.DoubleType).contains(key.dataType())) {
      return List.of();
    }
    if (isLeaf.test(plan)) {
      return List.of(new End(plan, column, grouped));
    }
    if (plan instanceof BaseJoinExec join) {
      return traceJoin(join, column, grouped, isLeaf);
    }
    Optional<Expression> below = Optional.empty();
    if (plan instanceof FilterExec || plan instanceof SortExec) {
      below = Optional.of(key);
    } else if (plan instanceof ProjectExec project) {
      below = definition(key, project.projectList());
    } else if (plan instanceof BaseAggregateExec aggregate) {
      below =
          definition(key, aggregate.resultExpressions())
              .flatMap(result -> definition(result, aggregate.groupingExpressions()));
    }
    boolean groupedBelow = grouped || plan instanceof BaseAggregateExec;
    return below
        .map(source -> trace(plan.children().head(), source, groupedBelow, isLeaf))
        .orElse(List.of());
  }

  private static List<End> traceJoin(
      BaseJoinExec join, Attribute key, boolean grouped, Predicate<SparkPlan> isLeaf) {
    boolean onLeft = join.left().outputSet().contains(key);
    if (!(onLeft ? followsLeft(join.joinType()) : followsRight(join.joinType()))) {
      return List.of();
    }
    List<End> ends =
        new ArrayList<>(trace(onLeft ? join.left() : join.right(), key, grouped, isLeaf));
    int position = (onLeft ? join.leftKeys() : join.rightKeys()).indexWhere(key::semanticEquals);
    if (position >= 0 && join.joinType() instanceof InnerLike) {
      Expression equal = (onLeft ? join.rightKeys() : join.leftKeys()).apply(position);
      ends.addAll(trace(onLeft ? join.right() : join.left(), equal, grouped, isLeaf));
    }
    return ends;
  }

  private static Optional<Expression> definition(Expression key, Seq<NamedExpression> columns) {
    return Scala.list(columns).stream()
        .filter(column -> key instanceof Attribute name && column.exprId().equals(name.exprId()))
        .findFirst()
        .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column);
  }

  /** Whether each row of the result comes from a row of the left side. */
  private static boolean followsLeft(JoinType type) {
    return type instanceof InnerLike
        || type instanceof LeftOuter$
        || type instanceof LeftSemi$
        || type instanceof LeftAnti$;
  }

  private static boolean followsRight(JoinType type) {
    return type instanceof InnerLike || type instanceof RightOuter$;
  }
}
