package dev.bellows.engine.sql;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Functions;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.AggregateFunction;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.function.Function;

/** Spells Substrait expressions over the columns of one relation. */
final class ExpressionSql {
  private final Functions functions;
  private final FunctionSql spellings;
  private final Function<Rel, Select> subqueries;

  ExpressionSql(Functions functions, FunctionSql spellings, Function<Rel, Select> subqueries) {
    this.functions = functions;
    this.spellings = spellings;
    this.subqueries = subqueries;
  }

  Sql write(Expression expression, List<Sql> columns) {
    return write(expression, columns, 1);
  }

  Sql write(AggregateRel.Measure measure, Select input) {
    AggregateFunction call = measure.getMeasure();
    return AggregateSql.aggregate(
        functions.aggregate(call.getFunctionReference()),
        ValueType.of(call.getOutputType()),
        arguments(call.getArgumentsList(), input.columns(), 1),
        input.orderBy(),
        measure.hasFilter()
            ? " FILTER (WHERE " + write(measure.getFilter(), input.columns()) + ")"
            : "");
  }

  boolean isUnnestPosition(Expression expression) {
    return expression.hasScalarFunction()
        && functions.scalar(expression.getScalarFunction().getFunctionReference())
            == ScalarFunction.UNNEST_POSITION;
  }

  private Sql write(Expression expression, List<Sql> columns, int depth) {
    Scalar.checkDepth(depth);
    int below = depth + 1;
    return switch (expression.getRexTypeCase()) {
      case SELECTION ->
          columns.get(expression.getSelection().getDirectReference().getStructField().getField());
      case LITERAL -> Sql.of(Constant.of(expression.getLiteral()));
      case SCALAR_FUNCTION -> {
        Expression.ScalarFunction call = expression.getScalarFunction();
        yield spellings.scalar(
            functions.scalar(call.getFunctionReference()),
            ValueType.of(call.getOutputType()),
            arguments(call.getArgumentsList(), columns, below));
      }
      case CAST ->
          spellings.cast(
              write(expression.getCast().getInput(), columns, below),
              ValueType.of(expression.getCast().getType()));
      case WINDOW_FUNCTION -> window(expression.getWindowFunction(), columns, below);
      case IF_THEN -> choice(expression.getIfThen(), columns, below);
      case SINGULAR_OR_LIST -> {
        Expression.SingularOrList in = expression.getSingularOrList();
        List<Sql> options =
            in.getOptionsList().stream().map(option -> write(option, columns, below)).toList();
        yield in(write(in.getValue(), columns, below), Sql.join(", ", options));
      }
      case SUBQUERY -> {
        Expression.Subquery.InPredicate in = expression.getSubquery().getInPredicate();
        Select haystack = subqueries.apply(in.getHaystack());
        yield in(
            write(in.getNeedles(0), columns, below),
            "SELECT " + haystack.columns().get(0) + " FROM " + haystack.from());
      }
      default -> throw new UnsupportedPlanException("expression " + expression.getRexTypeCase());
    };
  }

  private Sql window(Expression.WindowFunction call, List<Sql> columns, int depth) {
    List<Sql> keys =
        call.getPartitionsList().stream().map(key -> write(key, columns, depth)).toList();
    List<Select.Key> order =
        call.getSortsList().stream()
            .map(key -> Select.Key.of(write(key.getExpr(), columns, depth), key.getDirection()))
            .toList();
    boolean countsRows =
        call.getBoundsType() == Expression.WindowFunction.BoundsType.BOUNDS_TYPE_ROWS;
    String over =
        " OVER (%s%s %s BETWEEN %s AND %s)"
            .formatted(
                keys.isEmpty() ? "" : "PARTITION BY " + Sql.join(", ", keys),
                Select.orderBy(order),
                countsRows ? "ROWS" : "RANGE",
                AggregateSql.bound(call.getLowerBound(), "PRECEDING"),
                AggregateSql.bound(call.getUpperBound(), "FOLLOWING"));
    ValueType type = ValueType.of(call.getOutputType());
    List<Sql> arguments = arguments(call.getArgumentsList(), columns, depth);
    String nulls = call.getOptionsCount() > 0 ? " IGNORE NULLS" : "";
    int anchor = call.getFunctionReference();
    return functions
        .window(anchor)
        .map(
            function ->
                AggregateSql.window(function, type, Sql.join(", ", arguments) + nulls, over))
        .orElseGet(
            () -> AggregateSql.aggregate(functions.aggregate(anchor), type, arguments, "", over));
  }

  private Sql choice(Expression.IfThen choice, List<Sql> columns, int depth) {
    StringBuilder text = new StringBuilder("(CASE");
    for (Expression.IfThen.IfClause branch : choice.getIfsList()) {
      text.append(" WHEN ").append(write(branch.getIf(), columns, depth));
      text.append(" THEN ").append(write(branch.getThen(), columns, depth));
    }
    Sql otherwise = write(choice.getElse(), columns, depth);
    return new Sql(text + " ELSE " + otherwise + " END)", otherwise.type());
  }

  private List<Sql> arguments(List<FunctionArgument> arguments, List<Sql> columns, int depth) {
    return arguments.stream().map(argument -> write(argument.getValue(), columns, depth)).toList();
  }

  private static Sql in(Sql value, String options) {
    return new Sql("(" + value + " IN (" + options + "))", Simple.BOOLEAN);
  }
}
