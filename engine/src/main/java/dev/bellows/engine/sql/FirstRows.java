package dev.bellows.engine.sql;

import dev.bellows.engine.plan.Functions;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.WindowFunction;
import io.substrait.proto.Expression;
import io.substrait.proto.FilterRel;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A filter that keeps the first row of each group by {@code row_number}, as a job does to drop
 * duplicates. DuckDB would sort whole rows. It is five times as fast to store them, to find the
 * number of each group's first row with an aggregate, and to fetch those rows.
 *
 * @param input its columns, and then the row's number, are the filter's
 */
record FirstRows(Rel input, Expression.WindowFunction window) {
  static Optional<FirstRows> in(FilterRel filter, Functions functions) {
    ProjectRel project = filter.getInput().getProject();
    int last = project.getExpressionsCount() - 1;
    if (last < 0 || !isAtMostOne(filter.getCondition(), last, functions)) {
      return Optional.empty();
    }
    List<Expression> columns = project.getExpressionsList();
    // The standard numbers rows in 64 bits, and Spark in 32.
    Expression.WindowFunction window = columns.get(last).getCast().getInput().getWindowFunction();
    boolean matches =
        window.getPartitionsCount() > 0
            && window.getPartitionsList().stream().allMatch(Expression::hasSelection)
            && window.getSortsList().stream().allMatch(key -> key.getExpr().hasSelection())
            && ValueType.of(columns.get(last).getCast().getType()) == ValueType.Simple.INT32
            && functions.resolve(
                    window.getFunctionReference(),
                    window.getArgumentsList(),
                    window.getOptionsList())
                == WindowFunction.ROW_NUMBER
            && project
                .getCommon()
                .getEmit()
                .getOutputMappingList()
                .equals(IntStream.rangeClosed(last, 2 * last).boxed().toList())
            && IntStream.range(0, last).allMatch(i -> isField(columns.get(i), i));
    return matches ? Optional.of(new FirstRows(project.getInput(), window)) : Optional.empty();
  }

  /** The statement that stores the rows in this table. */
  static String store(Select rows, String table) {
    List<String> kept =
        Stream.concat(
                rows.columns().stream().map(Sql::text),
                rows.order().stream().map(Select.Key::column))
            .distinct()
            .toList();
    return "CREATE TEMPORARY TABLE %s AS %s FROM %s"
        .formatted(table, SqlWriter.selectList(kept), rows.from());
  }

  /** The first rows among those that were stored. Ties go by their order, and then as they came. */
  Select of(Select rows, String table, ExpressionSql expressions) {
    List<Sql> groups =
        window.getPartitionsList().stream()
            .map(key -> expressions.write(key, rows.columns()))
            .toList();
    List<Select.Key> order =
        window.getSortsList().stream()
            .map(
                key ->
                    Select.Key.of(
                        expressions.write(key.getExpr(), rows.columns()), key.getDirection()))
            .collect(Collectors.toCollection(ArrayList::new));
    order.addAll(rows.order());
    order.add(new Select.Key("rowid", "ASC"));
    String from =
        "(FROM %1$s SEMI JOIN (SELECT first(rowid%2$s) AS best FROM %1$s GROUP BY %3$s) ON %1$s.rowid = best)"
            .formatted(table, Select.orderBy(order), Sql.join(", ", groups));
    return new Select(from, rows.columns(), rows.order(), rows.rows());
  }

  private static boolean isAtMostOne(Expression condition, int field, Functions functions) {
    Expression.ScalarFunction call = condition.getScalarFunction();
    List<FunctionArgument> arguments = call.getArgumentsList();
    return arguments.size() == 2
        && isField(arguments.get(0).getValue(), field)
        && arguments.get(1).getValue().getLiteral().getI32() == 1
        && functions.resolve(call.getFunctionReference(), arguments, call.getOptionsList())
            == ScalarFunction.LESS_OR_EQUAL;
  }

  private static boolean isField(Expression value, int field) {
    return value.equals(Scalar.field(field, ValueType.Simple.INT32).substrait());
  }
}
