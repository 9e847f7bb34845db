package dev.bellows.optimizer;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.interop.TypeShim;
import dev.bellows.plan.SharedWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.Seq;

/**
 * Follows a join key down to the leaf columns that hold each of its values, and whose rows affect
 * only that value's.
 *
 * @param mayCross which unions and shuffles to look beneath
 */
record KeyTrace(Predicate<SparkPlan> isLeaf, Predicate<SparkPlan> mayCross) {
  List<KeyLink.End> ends(SparkPlan plan, Expression key) {
    if (key instanceof Cast cast
        && cast.dataType() instanceof IntegralType
        && Cast.canUpCast(cast.child().dataType(), cast.dataType())
        && cast.child().dataType() instanceof IntegralType) {
      return ends(plan, cast.child());
    }
    // Equal floats and collated strings may differ in their bits.
    if (!(key instanceof Attribute column)
        || !plan.outputSet().contains(column)
        || !TypeShim.isBinaryStable(key.dataType())
        || List.of(DataTypes.FloatType, DataTypes.DoubleType).contains(key.dataType())) {
      return List.of();
    }
    if (isLeaf.test(plan)) {
      return List.of(new KeyLink.End(plan, column, false, Optional.empty()));
    }
    if (SharedWork.isMark(plan) || !plan.expressions().forall(Expression::deterministic)) {
      return List.of();
    }
    if (plan instanceof BaseJoinExec join) {
      return throughJoin(join, column);
    }
    if (plan instanceof UnionExec && mayCross.test(plan)) {
      int position = plan.output().indexWhere(output -> output.exprId().equals(column.exprId()));
      return Trees.children(plan).stream()
          .flatMap(branch -> ends(branch, branch.output().apply(position)).stream())
          .toList();
    }
    boolean groups =
        plan instanceof BaseAggregateExec
            || plan instanceof WindowExec
            || plan instanceof WindowGroupLimitExec;
    return input(plan, column).stream()
        .flatMap(source -> ends(plan.children().head(), source).stream())
        .map(
            end ->
                new KeyLink.End(
                    end.leaf(),
                    end.key(),
                    end.grouped() || groups,
                    end.shuffle()
                        .or(() -> Optional.of(plan).filter(ShuffleExchangeExec.class::isInstance))))
        .toList();
  }

  /** What a column is in the input of an operator with one child. */
  private Optional<Expression> input(SparkPlan plan, Attribute key) {
    if (plan instanceof ProjectExec project) {
      return definition(key, project.projectList());
    } else if (plan instanceof BaseAggregateExec aggregate) {
      return definition(key, aggregate.resultExpressions())
          .flatMap(result -> definition(result, aggregate.groupingExpressions()));
    }
    boolean passes =
        plan instanceof FilterExec
            || plan instanceof SortExec
            || plan instanceof GenerateExec
            || (plan instanceof WindowExec window
                && window.partitionSpec().exists(key::semanticEquals))
            || (plan instanceof WindowGroupLimitExec limit
                && limit.partitionSpec().exists(key::semanticEquals))
            || (plan instanceof ShuffleExchangeExec && mayCross.test(plan));
    return passes ? Optional.of(key) : Optional.empty();
  }

  private List<KeyLink.End> throughJoin(BaseJoinExec join, Attribute key) {
    boolean onLeft = join.left().outputSet().contains(key);
    if (!(onLeft ? followsLeft(join.joinType()) : followsRight(join.joinType()))) {
      return List.of();
    }
    List<KeyLink.End> ends = new ArrayList<>(ends(onLeft ? join.left() : join.right(), key));
    int position = (onLeft ? join.leftKeys() : join.rightKeys()).indexWhere(key::semanticEquals);
    if (position >= 0 && join.joinType() instanceof InnerLike) {
      Expression equal = (onLeft ? join.rightKeys() : join.leftKeys()).apply(position);
      ends.addAll(ends(onLeft ? join.right() : join.left(), equal));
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
  static boolean followsLeft(JoinType type) {
    return type instanceof InnerLike
        || type instanceof LeftOuter$
        || type instanceof LeftSemi$
        || type instanceof LeftAnti$;
  }

  static boolean followsRight(JoinType type) {
    return type instanceof InnerLike || type instanceof RightOuter$;
  }
}
