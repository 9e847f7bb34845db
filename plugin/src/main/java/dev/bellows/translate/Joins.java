package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import io.substrait.proto.JoinRel;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Equality;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** Translates Spark's joins. */
final class Joins {
  private Joins() {}

  static Relation translate(BaseJoinExec join, Relation left, Relation right, Scopes scopes) {
    List<Attribute> leftNames = Scala.list(join.left().output());
    List<Attribute> rightNames = Scala.list(join.right().output());
    List<Expression> rightKeys = Scala.list(join.rightKeys());
    Expressions leftScope = scopes.over(leftNames, left.fields());
    List<Scalar> leftKeys = Scala.list(join.leftKeys()).stream().map(leftScope::joinKey).toList();

    if (join instanceof BroadcastHashJoinExec hash && hash.isNullAwareAntiJoin()) {
      // A broadcast with a null key keeps no rows, and a row of nulls stands in for them.
      Expression key = rightKeys.get(0);
      Types.ofKey(key.dataType());
      if (!((key instanceof Cast cast ? cast.child() : key) instanceof Attribute)) {
        throw new UnsupportedPlanException("NOT IN over a computed column");
      }
      Relation haystack =
          right.project(scopes.over(rightNames, right.fields()).translateAll(rightKeys));
      return left.filter(Scalar.test(ScalarFunction.NOT, leftKeys.get(0).in(haystack)));
    }

    List<Scalar> rightFields = new ArrayList<>();
    right
        .types()
        .forEach(
            type -> rightFields.add(Scalar.field(leftNames.size() + rightFields.size(), type)));
    Expressions rightScope = scopes.over(rightNames, rightFields);
    List<Scalar> terms = new ArrayList<>();
    for (int i = 0; i < leftKeys.size(); i++) {
      terms.add(
          Scalar.test(ScalarFunction.EQUAL, leftKeys.get(i), rightScope.joinKey(rightKeys.get(i))));
    }
    Expressions both =
        scopes.overPairs(concat(leftNames, rightNames), concat(left.fields(), rightFields));
    Scala.optional(join.condition())
        .map(condition -> residual(join, condition, both))
        .ifPresent(terms::add);
    return left.join(type(join.joinType()), right, Conditions.all(terms));
  }

  /**
   * The engine chooses a range join for an inequality, even beside keys, which it drops if they
   * have one value. Beyond the plainest conditions, its range joins take the wrong rows for matched
   * and can lose nulls. So in all but inner joins those conditions are hidden from it.
   */
  private static Scalar residual(BaseJoinExec join, Expression condition, Expressions both) {
    boolean isSafe =
        join.joinType() instanceof InnerLike
            || !Trees.any(condition, Joins::isInequality)
            || condition instanceof BinaryComparison
            || (LeftExistence.unapply(join.joinType()).isEmpty()
                && condition instanceof And pair
                && pair.left() instanceof BinaryComparison
                && pair.right() instanceof BinaryComparison);
    Scalar test = both.translate(condition);
    return isSafe ? test : Scalar.choose(test, Conditions.truth(true), Conditions.truth(false));
  }

  private static boolean isInequality(Expression part) {
    return part instanceof BinaryComparison comparison && Equality.unapply(comparison).isEmpty();
  }

  private static JoinRel.JoinType type(JoinType type) {
    if (type instanceof InnerLike) {
      return JoinRel.JoinType.JOIN_TYPE_INNER;
    } else if (type instanceof LeftOuter$) {
      return JoinRel.JoinType.JOIN_TYPE_LEFT;
    } else if (type instanceof RightOuter$) {
      return JoinRel.JoinType.JOIN_TYPE_RIGHT;
    } else if (type instanceof FullOuter$) {
      return JoinRel.JoinType.JOIN_TYPE_OUTER;
    } else if (type instanceof LeftSemi$) {
      return JoinRel.JoinType.JOIN_TYPE_LEFT_SEMI;
    } else if (type instanceof LeftAnti$) {
      return JoinRel.JoinType.JOIN_TYPE_LEFT_ANTI;
    } else if (type instanceof ExistenceJoin) {
      return JoinRel.JoinType.JOIN_TYPE_LEFT_MARK;
    }
    throw new UnsupportedPlanException("the join type " + type);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
