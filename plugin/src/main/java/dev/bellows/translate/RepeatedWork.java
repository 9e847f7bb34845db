package dev.bellows.translate;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.SharedWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.collection.Seq;

/**
 * Finds work that a query holds twice and that depends on the order of rows, such as a sum of
 * doubles that is compared with its own maximum. Spark's copies agree, since each task reads its
 * rows in one order. A fused fragment's threads do not, so such a query is not fused, and its tasks
 * take no short cut that one copy might take and another not.
 */
public final class RepeatedWork {
  private static final TreeNodeTag<Boolean> REPEATED = new TreeNodeTag<>("bellows.repeated");

  /** What copies have in common, whichever filters and columns Spark has given each. */
  private record Signature(
      String operator, Set<String> keys, Set<String> summed, Set<String> tables) {}

  private final Set<Signature> seen = new HashSet<>();
  private final List<LogicalPlan> sensitive = new ArrayList<>();
  private boolean isRepeated;

  /** Equal subqueries, and work that the optimizer has shared, run once. */
  private final Set<Object> runOnce = new HashSet<>();

  private RepeatedWork() {}

  /** Call it on a query before its subqueries, which then know of the copies outside them. */
  public static void mark(LogicalPlan query) {
    RepeatedWork found = new RepeatedWork();
    found.visit(query);
    if (found.isRepeated) {
      found.sensitive.forEach(operator -> operator.setTagValue(REPEATED, true));
    }
  }

  /** Whether a marked operator is in this plan, outside the stages that AQE has started. */
  public static boolean isIn(LogicalPlan plan) {
    return Trees.any(plan, RepeatedWork::isMarked);
  }

  /** Whether this operator does such work. */
  public static boolean isDoneBy(SparkPlan operator) {
    return operator.logicalLink().exists(RepeatedWork::isOnTop);
  }

  private static boolean isOnTop(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      return isOnTop(stage.logicalPlan());
    }
    return isMarked(plan) || (plan instanceof Project project && isOnTop(project.child()));
  }

  private static boolean isMarked(LogicalPlan operator) {
    return operator.getTagValue(REPEATED).isDefined();
  }

  private void visit(LogicalPlan node) {
    if (!SharedWork.identity(node).map(runOnce::add).orElse(true)) {
      return;
    }
    if (OrderSensitivity.of(node) != OrderSensitivity.NONE) {
      sensitive.add(node);
      signatures(node).forEach(signature -> isRepeated |= !seen.add(signature));
    }
    for (Expression part : Trees.expressions(node)) {
      if (part instanceof SubqueryExpression subquery
          && !(part instanceof DynamicPruningSubquery)
          && runOnce.add(subquery.plan().canonicalized())) {
        visit(subquery.plan());
      }
    }
    Trees.children(node).forEach(this::visit);
  }

  private static Set<Signature> signatures(LogicalPlan node) {
    Set<String> keys;
    if (node instanceof Aggregate aggregate) {
      keys = names(aggregate.groupingExpressions());
    } else if (node instanceof Window window) {
      keys = names(window.partitionSpec());
    } else if (node instanceof GlobalLimit limit) {
      keys = Set.of(limit.limitExpr().toString());
    } else {
      return Set.of();
    }
    OrderSensitivity sensitivity = OrderSensitivity.of(node);
    Stream<Set<String>> summed =
        Trees.expressions(node).stream()
            .filter(call -> OrderSensitivity.of(call) == OrderSensitivity.ROUNDING)
            .map(call -> names(call.children()));
    return Stream.concat(
            summed,
            sensitivity == OrderSensitivity.CHOICE ? Stream.of(Set.<String>of()) : Stream.empty())
        .map(columns -> new Signature(node.nodeName(), keys, columns, tables(node)))
        .collect(Collectors.toSet());
  }

  private static Set<String> names(Seq<Expression> values) {
    return Scala.list(values).stream()
        .flatMap(value -> Scala.list(value.references().toSeq()).stream())
        .map(Attribute::name)
        .collect(Collectors.toSet());
  }

  private static Set<String> tables(LogicalPlan node) {
    return Scala.list(node.collectLeaves()).stream()
        .map(RepeatedWork::name)
        .collect(Collectors.toSet());
  }

  private static String name(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files) {
      // A catalog table's paths are those of the partitions that its filters leave.
      return table.catalogTable().isDefined()
          ? table.catalogTable().get().qualifiedName()
          : files.location().rootPaths().toString();
    }
    return leaf instanceof NamedRelation table ? table.name() : leaf.nodeName();
  }
}
