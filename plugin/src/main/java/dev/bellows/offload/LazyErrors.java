package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import dev.bellows.translate.Operators;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.expressions.objects.UnwrapOption;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.DeserializeToObjectExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SerializeFromObjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Product;

/**
 * Spark's generated code computes a column only where a later operator uses it. A fragment, and its
 * replay too, computes every column of every row, and so could fail where Spark does not.
 */
final class LazyErrors {
  private LazyErrors() {}

  /** Whether a fragment with this root may raise for a value that its consumer would skip. */
  static boolean threaten(SparkPlan root, Consumer consumer) {
    return Scala.list(root.output()).stream()
        .anyMatch(column -> consumer.maySkip().contains(column) && mayRaise(root, column));
  }

  /** The same for an input that Spark computes, all of which a native operator would take. */
  static boolean threatenInput(SparkPlan operator, SparkPlan input) {
    return !takesWholeRows(operator) && input.output().exists(column -> mayRaise(input, column));
  }

  /** Whether Spark computes every column of every row of this operator's input. */
  static boolean takesWholeRows(SparkPlan operator) {
    return !(operator instanceof CodegenSupport)
        || operator instanceof ColumnarToRowExec
        || operator instanceof DeserializeToObjectExec
        || operator instanceof SortExec
        || operator instanceof SortMergeJoinExec
        || operator instanceof BaseAggregateExec;
  }

  static boolean mayRaise(SparkPlan plan, Attribute column) {
    if (plan instanceof SerializeFromObjectExec objects) {
      return definition(column, Scala.list(objects.serializer())).stream()
          .anyMatch(part -> FallibleExpressions.byItself(part) && !onlyReadsAnObject(part));
    } else if (plan instanceof ProjectExec project) {
      return definition(column, Scala.list(project.projectList())).stream()
          .anyMatch(
              part ->
                  FallibleExpressions.byItself(part)
                      || (part instanceof Attribute input && mayRaise(project.child(), input)));
    } else if (plan instanceof BaseAggregateExec aggregate) {
      return definition(column, Scala.list(aggregate.resultExpressions())).stream()
          .anyMatch(FallibleExpressions::byItself);
    } else if (plan instanceof HashJoin join) {
      return mayRaise(join.streamedPlan(), column);
    } else if (plan instanceof BroadcastNestedLoopJoinExec) {
      return Trees.children(plan).stream().anyMatch(side -> mayRaise(side, column));
    } else if (plan instanceof ExpandExec expand) {
      return Trees.expressions(plan).stream()
          .anyMatch(
              part ->
                  FallibleExpressions.byItself(part)
                      || (part instanceof Attribute input && mayRaise(expand.child(), input)));
    }
    return (plan instanceof FilterExec
            || plan instanceof GenerateExec
            || plan instanceof SampleExec
            || Operators.isLimit(plan))
        && mayRaise(plan.children().head(), column);
  }

  /** A field of a case class or tuple, or a boxed value. A null object fails in every column. */
  private static boolean onlyReadsAnObject(Expression part) {
    return part instanceof BoundReference
        || part instanceof KnownNotNull
        || part instanceof UnwrapOption
        || (part instanceof AssertNotNull check && check.child() instanceof BoundReference)
        || (part instanceof StaticInvoke text && text.staticObject() == UTF8String.class)
        || (part instanceof Invoke getter
            && getter.targetObject().dataType() instanceof ObjectType object
            && (Product.class.isAssignableFrom(object.cls())
                || object.cls().getPackageName().equals("java.lang")));
  }

  /** Every part of the expression that gives the column, unless Spark computes it for all rows. */
  private static List<Expression> definition(Attribute column, List<NamedExpression> outputs) {
    return outputs.stream()
        .filter(output -> output.exprId().equals(column.exprId()))
        .filter(output -> ((Expression) output).deterministic())
        .flatMap(output -> Trees.nodes((Expression) output).stream())
        .toList();
  }
}
