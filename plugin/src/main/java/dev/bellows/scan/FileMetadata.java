package dev.bellows.scan;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;

/** Makes plain columns of a scan out of {@code _metadata} and {@code input_file_name()}. */
public final class FileMetadata {
  private FileMetadata() {}

  /** The result is a plan of Spark's own operators, with the same rows. */
  public static SparkPlan simplify(SparkPlan plan) {
    return withFileNames(Trees.rewritePlan(plan, FileMetadata::withoutStruct));
  }

  /**
   * Spark builds {@code _metadata} directly above the scan, which hides the scan from the rules
   * that look for one beneath a filter. Delta asks for all of it wherever rows are deleted. So it
   * is moved above filters, and merged into the next projection.
   */
  private static SparkPlan withoutStruct(SparkPlan operator) {
    if (!isRowWise(operator) || !(operator.children().head() instanceof ProjectExec below)) {
      return operator;
    }
    Optional<Alias> struct = structOf(below);
    if (struct.isEmpty()) {
      return operator;
    }
    if (operator instanceof FilterExec filter) {
      FilterExec lower = new FilterExec(inlined(filter.condition(), struct.get()), below.child());
      lower.copyTagsFrom(below);
      return new ProjectExec(below.projectList(), lower);
    }
    List<NamedExpression> results = new ArrayList<>();
    for (NamedExpression result : Scala.list(((ProjectExec) operator).projectList())) {
      results.add(
          result.exprId().equals(struct.get().exprId())
              ? struct.get()
              : (NamedExpression) inlined((Expression) result, struct.get()));
    }
    ProjectExec merged = new ProjectExec(Scala.seq(results), below.child());
    return narrowed(merged, merged.references());
  }

  private static Optional<Alias> structOf(ProjectExec project) {
    SparkPlan source = project.child();
    while (source instanceof FilterExec filter) {
      source = filter.child();
    }
    List<NamedExpression> computed =
        Scala.stream(project.projectList()).filter(item -> !(item instanceof Attribute)).toList();
    return computed.size() == 1
            && computed.get(0) instanceof Alias alias
            && fieldsOf(alias.child()).isPresent()
            && TableScan.isScan(source)
        ? Optional.of(alias)
        : Optional.empty();
  }

  private static Optional<List<Expression>> fieldsOf(Expression value) {
    return value instanceof KnownNotNull known
            && known.child() instanceof CreateNamedStruct struct
            && struct.valExprs().forall(Attribute.class::isInstance)
        ? Optional.of(Scala.list(struct.valExprs()))
        : Optional.empty();
  }

  private static Expression inlined(Expression expression, Alias struct) {
    return Trees.rewriteUpward(
        expression,
        part -> {
          if (part instanceof GetStructField field) {
            return fieldsOf(field.child()).map(all -> all.get(field.ordinal())).orElse(part);
          }
          return part instanceof Attribute column && column.exprId().equals(struct.exprId())
              ? struct.child()
              : part;
        });
  }

  private static SparkPlan narrowed(SparkPlan plan, AttributeSet used) {
    return isRowWise(plan)
        ? Trees.mapChildren(plan, child -> narrowed(child, used.$plus$plus(plan.references())))
        : TableScan.of(plan).narrowedTo(used);
  }

  /** Only a projection directly above a scan can get the name from the engine. */
  private static SparkPlan withFileNames(SparkPlan plan) {
    if (!isRowWise(plan)
        || Trees.expressions(plan).stream().noneMatch(InputFileName.class::isInstance)
        || !isOverScan(plan)) {
      return Trees.mapChildren(plan, FileMetadata::withFileNames);
    }
    SparkPlan named = withName(plan, Columns.fresh(DataTypes.StringType).withNullability(false));
    ProjectExec top =
        plan instanceof ProjectExec project
            ? new ProjectExec(
                Scala.seq(
                    Scala.list(((ProjectExec) named).projectList())
                        .subList(0, project.projectList().size())),
                named.children().head())
            : new ProjectExec(Scala.seq(Scala.list(plan.output())), named);
    top.copyTagsFrom(plan);
    return top;
  }

  /** The plan with one more column, which holds the name. */
  private static SparkPlan withName(SparkPlan plan, Attribute name) {
    SparkPlan named;
    if (plan instanceof FilterExec filter) {
      named = new FilterExec(using(name, filter.condition()), withName(filter.child(), name));
    } else if (plan instanceof ProjectExec project) {
      List<NamedExpression> results = new ArrayList<>();
      Scala.list(project.projectList())
          .forEach(result -> results.add((NamedExpression) using(name, (Expression) result)));
      results.add(name);
      named = new ProjectExec(Scala.seq(results), withName(project.child(), name));
    } else {
      List<NamedExpression> results = new ArrayList<>(Scala.list(plan.output()));
      results.add(Columns.as(new InputFileName(), name));
      named = new ProjectExec(Scala.seq(results), plan);
    }
    named.copyTagsFrom(plan);
    return named;
  }

  private static Expression using(Attribute name, Expression expression) {
    return Trees.rewrite(expression, part -> part instanceof InputFileName ? name : part);
  }

  private static boolean isOverScan(SparkPlan plan) {
    return isRowWise(plan) ? isOverScan(plan.children().head()) : TableScan.isScan(plan);
  }

  private static boolean isRowWise(SparkPlan plan) {
    return plan instanceof ProjectExec || plan instanceof FilterExec;
  }
}
