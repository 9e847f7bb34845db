package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.scan.FlatColumns;
import dev.bellows.scan.TableScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A Parquet scan with the filter and projection directly above it. The engine reads the fields of a
 * struct as columns, and these two operators take them from there. A struct is built only if it is
 * needed whole. The name of the input file is one more column.
 */
final class TableRead {
  private final SparkPlan scan;
  private final Optional<Expression> condition;
  private final List<?> results;
  private final List<Attribute> columns = new ArrayList<>();
  private final Attribute fileName = Columns.fresh(DataTypes.StringType);
  private final Map<ExprId, Expression> structs = new HashMap<>();
  private final Set<Expression> built = Collections.newSetFromMap(new IdentityHashMap<>());

  private TableRead(SparkPlan scan, Optional<Expression> condition, List<?> results) {
    this.scan = scan;
    this.condition = condition;
    this.results = results;
    TableScan.of(scan).check();
    for (Attribute column : Scala.list(scan.output())) {
      List<DataType> parts = FlatColumns.of(column.dataType());
      if (column.dataType() instanceof StructType struct) {
        List<Attribute> fields = parts.stream().map(Columns::fresh).toList();
        columns.addAll(fields);
        structs.put(column.exprId(), build(struct, fields.iterator()));
      } else {
        columns.add(column);
      }
    }
    if (asksForFileName(results)) {
      columns.add(fileName);
    }
  }

  /** Empty unless the plan is a scan, or a filter, a projection or both over one. */
  static Optional<TableRead> of(SparkPlan plan, Predicate<SparkPlan> isInput) {
    SparkPlan below = plan;
    List<?> results = Scala.list(plan.output());
    Optional<Expression> condition = Optional.empty();
    if (below instanceof ProjectExec project) {
      results = Scala.list(project.projectList());
      below = project.child();
      SparkPlan source = below instanceof ColumnarToRowExec rows ? rows.child() : below;
      // It can be native only along with the scan, even where it is tried alone.
      if (asksForFileName(results) && TableScan.isScan(source)) {
        return Optional.of(new TableRead(source, condition, results));
      }
    }
    if (below instanceof FilterExec filter && !isInput.test(filter)) {
      condition = Optional.of(filter.condition());
      below = filter.child();
    }
    return TableScan.isScan(below) && !isInput.test(below)
        ? Optional.of(new TableRead(below, condition, results))
        : Optional.empty();
  }

  SparkPlan scan() {
    return scan;
  }

  Relation translate(int input, Scopes scopes) {
    Relation stored =
        Relation.read(
            input, columns.stream().map(column -> FlatColumns.typeOf(column.dataType())).toList());
    Expressions scope = scopes.over(columns, stored.fields());
    return condition
        .map(test -> stored.filter(scope.filter(flattened(test))))
        .orElse(stored)
        .project(
            scope.translateAll(
                results.stream().map(result -> flattened((Expression) result)).toList()));
  }

  private static boolean asksForFileName(List<?> results) {
    return results.stream()
        .anyMatch(result -> Trees.any((Expression) result, InputFileName.class::isInstance));
  }

  private Expression build(DataType type, Iterator<Attribute> flat) {
    Attribute first = flat.next();
    if (!(type instanceof StructType struct)) {
      return first;
    }
    List<Expression> namesAndValues = new ArrayList<>();
    for (StructField field : struct.fields()) {
      namesAndValues.addAll(
          List.of(
              new Literal(UTF8String.fromString(field.name()), DataTypes.StringType),
              build(field.dataType(), flat)));
    }
    CreateNamedStruct value = new CreateNamedStruct(Scala.seq(namesAndValues));
    Expression orNull = new If(first, value, new Literal(null, value.dataType()));
    built.add(orNull);
    return orNull;
  }

  private Expression flattened(Expression expression) {
    return Trees.rewriteUpward(expression, this::simplified);
  }

  // Where a struct is null, so are its fields.
  private Expression simplified(Expression part) {
    if (part instanceof InputFileName) {
      return fileName;
    }
    if (part instanceof Attribute column) {
      return structs.getOrDefault(column.exprId(), part);
    }
    if (part.children().size() != 1
        || !(part.children().head() instanceof If struct)
        || !built.contains(struct)) {
      return part;
    }
    if (part instanceof GetStructField field) {
      return ((CreateNamedStruct) struct.trueValue()).valExprs().apply(field.ordinal());
    }
    if (part instanceof IsNull) {
      return new Not(struct.predicate());
    }
    return part instanceof IsNotNull ? struct.predicate() : part;
  }
}
