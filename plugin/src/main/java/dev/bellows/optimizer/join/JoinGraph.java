package dev.bellows.optimizer.join;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Inner joins that may run in any order: their inputs, and the clauses between them. */
final class JoinGraph {
  /** A set of inputs is the bits of a long. */
  static final int MAX_INPUTS = Long.SIZE;

  /** A column that the joins equate with those of other inputs. */
  record Member(long input, Attribute column) {}

  /** A clause that is not between two such columns. */
  record Clause(long inputs, Expression condition) {}

  private final List<LogicalPlan> inputs = new ArrayList<>();
  private final List<Expression> written = new ArrayList<>();
  private final List<List<Member>> equalColumns = new ArrayList<>();
  private final List<Clause> clauses = new ArrayList<>();
  private final Map<ExprId, Long> owners = new HashMap<>();

  private JoinGraph() {}

  /** Empty unless the plan is at least two joins that may be reordered. */
  static Optional<JoinGraph> of(LogicalPlan root) {
    JoinGraph graph = new JoinGraph();
    graph.collect(root);
    if (graph.inputs.size() < 3 || graph.inputs.size() > MAX_INPUTS) {
      return Optional.empty();
    }
    for (int i = 0; i < graph.inputs.size(); i++) {
      for (Attribute column : Scala.list(graph.inputs.get(i).outputSet())) {
        if (graph.owners.put(column.exprId(), 1L << i) != null) {
          return Optional.empty();
        }
      }
    }
    graph.written.forEach(graph::classify);
    return Optional.of(graph);
  }

  /** The join that a plan is, beneath any projections that only choose columns. */
  static Optional<Join> movable(LogicalPlan plan) {
    if (plan instanceof Project project
        && project.projectList().forall(Attribute.class::isInstance)) {
      return movable(project.child());
    }
    return plan instanceof Join join
            && join.joinType() instanceof InnerLike
            && join.hint().isEmpty()
            && Logic.conjuncts(join.condition()).stream().allMatch(JoinGraph::maySeeAnyRow)
        ? Optional.of(join)
        : Optional.empty();
  }

  List<LogicalPlan> inputs() {
    return inputs;
  }

  List<List<Member>> equalColumns() {
    return equalColumns;
  }

  List<Clause> clauses() {
    return clauses;
  }

  long inputsOf(Expression expression) {
    return Scala.list(expression.references()).stream()
        .mapToLong(column -> owners.getOrDefault(column.exprId(), 0L))
        .reduce(0, (a, b) -> a | b);
  }

  /** The clauses that become decidable when these two sets of inputs are joined. */
  List<Expression> conditions(long left, long right) {
    List<Expression> conditions = new ArrayList<>();
    for (List<Member> group : equalColumns) {
      List<Expression> equalities = new ArrayList<>();
      for (Member one : group) {
        for (Member other : group) {
          if ((one.input() & left) != 0 && (other.input() & right) != 0) {
            equalities.add(new EqualTo(one.column(), other.column()));
          }
        }
      }
      // Spark prunes partitions only by a column that the clause names, so the user's is preferred.
      equalities.stream()
          .max(
              Comparator.comparing(equality -> written.stream().anyMatch(equality::semanticEquals)))
          .ifPresent(conditions::add);
    }
    clauses.stream()
        .filter(clause -> spans(clause.inputs(), left, right))
        .map(Clause::condition)
        .forEach(conditions::add);
    return conditions;
  }

  static boolean spans(long inputs, long left, long right) {
    return (inputs & ~(left | right)) == 0 && (inputs & left) != 0 && (inputs & right) != 0;
  }

  private void collect(LogicalPlan plan) {
    Optional<Join> join = movable(plan);
    if (join.isPresent()) {
      Trees.<LogicalPlan>children(join.get()).forEach(this::collect);
      written.addAll(Logic.conjuncts(join.get().condition()));
    } else {
      inputs.add(plan);
    }
  }

  private static boolean maySeeAnyRow(Expression clause) {
    return clause.references().nonEmpty()
        && !FallibleExpressions.anywhere(clause)
        && !Trees.any(clause, PlanExpression.class::isInstance);
  }

  private void classify(Expression clause) {
    if (clause instanceof EqualTo equal
        && equal.left() instanceof Attribute left
        && equal.right() instanceof Attribute right) {
      List<Member> one = groupOf(left);
      List<Member> other = groupOf(right);
      if (one.equals(other) && one.size() > 1) {
        return;
      }
      // No join would ever compare two columns of one input.
      if (one.stream().noneMatch(a -> other.stream().anyMatch(b -> a.input() == b.input()))) {
        equalColumns.removeAll(List.of(one, other));
        equalColumns.add(Stream.concat(one.stream(), other.stream()).toList());
        return;
      }
    }
    long needed = inputsOf(clause);
    // Spark leaves a clause of one input in a join only where it could not push it down.
    clauses.add(
        new Clause(
            Long.bitCount(needed) > 1 ? needed : -1L >>> (Long.SIZE - inputs.size()), clause));
  }

  private List<Member> groupOf(Attribute column) {
    return equalColumns.stream()
        .filter(
            group ->
                group.stream().anyMatch(member -> member.column().exprId().equals(column.exprId())))
        .findFirst()
        .orElseGet(() -> List.of(new Member(inputsOf(column), column)));
  }
}
