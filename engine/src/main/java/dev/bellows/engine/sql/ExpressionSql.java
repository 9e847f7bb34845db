package dev.bellows.engine.sql;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.EngineFunction;
import dev.bellows.engine.plan.Functions;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.WindowFunction;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.Rel;
import io.substrait.proto.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Spells Substrait expressions over the columns of one relation. */
final class ExpressionSql {
  /** To list every row is three times as fast as to find the distinct ones, but does not spill. */
  private static final long MAX_REPEATED_ROWS = 32_000_000;

  private final Functions functions;
  private final Tactic tactic;
  private final FunctionSql spellings;
  private final Function<Rel, Select> subqueries;

  /** The parameters of the lambdas around what is being written, from the outermost. */
  private final List<List<Sql>> parameters = new ArrayList<>();

  private int windows;

  ExpressionSql(Functions functions, Tactic tactic, Function<Rel, Select> subqueries) {
    this.functions = functions;
    this.tactic = tactic;
    spellings = new FunctionSql(tactic);
    this.subqueries = subqueries;
  }

  /** For an expression that holds no window. */
  Sql write(Expression expression, List<Sql> columns) {
    return write(expression, new Select("", columns, List.of(), 0));
  }

  Sql write(Expression expression, Select input) {
    return write(expression, input, 1);
  }

  Sql write(AggregateRel.Measure measure, Select input) {
    var call = measure.getMeasure();
    boolean dropsRepeats =
        function(measure) == AggregateFunction.EACH_VALUE
            && (tactic == Tactic.CAUTIOUS || input.rows() > MAX_REPEATED_ROWS);
    return AggregateSql.aggregate(
        dropsRepeats ? AggregateFunction.DISTINCT_LIST : function(measure),
        ValueType.of(call.getOutputType()),
        arguments(call.getArgumentsList(), input, 1),
        input.orderBy(),
        measure.hasFilter()
            ? " FILTER (WHERE " + write(measure.getFilter(), input.columns()) + ")"
            : "");
  }

  /** Each list sorts its values by itself, and of rows that tie first and last take the same. */
  boolean mayBreakTiesApart(List<AggregateRel.Measure> measures) {
    List<AggregateFunction> ordered =
        measures.stream().map(this::function).filter(AggregateFunction::followsOrder).toList();
    return ordered.size() > 1
        && (ordered.contains(AggregateFunction.LIST) || Set.copyOf(ordered).size() > 1);
  }

  /** Grows with each call over a window. */
  int windowsWritten() {
    return windows;
  }

  private AggregateFunction function(AggregateRel.Measure measure) {
    var call = measure.getMeasure();
    return (AggregateFunction)
        functions.resolve(
            call.getFunctionReference(), call.getArgumentsList(), call.getOptionsList());
  }

  private Sql write(Expression expression, Select input, int depth) {
    Scalar.checkDepth(depth);
    int below = depth + 1;
    return switch (expression.getRexTypeCase()) {
      case SELECTION -> field(expression.getSelection(), input, below);
      case LAMBDA -> lambda(expression.getLambda(), input, below);
      case NESTED -> {
        List<Sql> elements =
            expression.getNested().getList().getValuesList().stream()
                .map(element -> write(element, input, below))
                .toList();
        yield spellings.scalar(
            ScalarFunction.MAKE_LIST, new ValueType.ListOf(elements.get(0).type()), elements);
      }
      case LITERAL -> Sql.of(Constant.of(expression.getLiteral()));
      case SCALAR_FUNCTION -> {
        Expression.ScalarFunction call = expression.getScalarFunction();
        yield spellings.scalar(
            functions.resolve(
                call.getFunctionReference(), call.getArgumentsList(), call.getOptionsList()),
            ValueType.of(call.getOutputType()),
            arguments(call.getArgumentsList(), input, below));
      }
      case CAST ->
          spellings.cast(
              write(expression.getCast().getInput(), input, below),
              ValueType.of(expression.getCast().getType()));
      case WINDOW_FUNCTION -> window(expression.getWindowFunction(), input, below);
      case IF_THEN -> choice(expression.getIfThen(), input, below);
      case SINGULAR_OR_LIST -> {
        Expression.SingularOrList in = expression.getSingularOrList();
        List<Sql> options =
            in.getOptionsList().stream().map(option -> write(option, input, below)).toList();
        yield in(write(in.getValue(), input, below), Sql.join(", ", options));
      }
      case SUBQUERY -> {
        Expression.Subquery.InPredicate in = expression.getSubquery().getInPredicate();
        Select haystack = subqueries.apply(in.getHaystack());
        yield in(
            write(in.getNeedles(0), input, below),
            "SELECT " + haystack.columns().get(0) + " FROM " + haystack.from());
      }
      default -> throw new UnsupportedPlanException("expression " + expression.getRexTypeCase());
    };
  }

  private Sql field(Expression.FieldReference field, Select input, int depth) {
    int position = field.getDirectReference().getStructField().getField();
    if (field.hasExpression()) {
      Sql struct = write(field.getExpression(), input, depth);
      return new Sql(
          "struct_extract_at(" + struct + ", " + (position + 1) + ")",
          struct.type().parts().get(position));
    }
    int stepsOut = field.getLambdaParameterReference().getStepsOut();
    return field.hasLambdaParameterReference()
        ? parameters.get(parameters.size() - 1 - stepsOut).get(position)
        : input.columns().get(position);
  }

  private Sql lambda(Expression.Lambda lambda, Select input, int depth) {
    List<Sql> own = new ArrayList<>();
    for (Type type : lambda.getParameters().getTypesList()) {
      own.add(new Sql("p" + parameters.size() + "_" + own.size(), ValueType.of(type)));
    }
    parameters.add(own);
    Sql body = write(lambda.getBody(), input, depth);
    parameters.remove(parameters.size() - 1);
    return new Sql(
        "lambda " + Sql.join(", ", own) + ": " + Sql.cast(body.text(), body.type()), body.type());
  }

  private Sql window(Expression.WindowFunction call, Select input, int depth) {
    windows++;
    List<Sql> keys =
        call.getPartitionsList().stream().map(key -> write(key, input, depth)).toList();
    List<Select.Key> order =
        call.getSortsList().stream()
            .map(key -> Select.Key.of(write(key.getExpr(), input, depth), key.getDirection()))
            .toList();
    boolean countsRows =
        call.getBoundsType() == Expression.WindowFunction.BoundsType.BOUNDS_TYPE_ROWS;
    EngineFunction called =
        functions.resolve(
            call.getFunctionReference(), call.getArgumentsList(), call.getOptionsList());
    Optional<WindowFunction> function =
        called instanceof WindowFunction own ? Optional.of(own) : Optional.empty();
    List<Select.Key> untied =
        Select.Key.merge(
            order,
            input.order().stream()
                .filter(key -> keys.stream().noneMatch(fixed -> fixed.text().equals(key.column())))
                .toList());
    boolean numbersRows =
        function.map(WindowFunction::ignoresFrame).orElse(false)
            ? function.get().tellsPeersApart()
            : countsRows;
    String over =
        " OVER (%s%s %s BETWEEN %s AND %s)"
            .formatted(
                keys.isEmpty() ? "" : "PARTITION BY " + Sql.join(", ", keys),
                Select.orderBy(numbersRows ? untied : order),
                countsRows ? "ROWS" : "RANGE",
                AggregateSql.bound(call.getLowerBound(), "PRECEDING"),
                AggregateSql.bound(call.getUpperBound(), "FOLLOWING"));
    ValueType type = ValueType.of(call.getOutputType());
    List<Sql> arguments = arguments(call.getArgumentsList(), input, depth);
    if (function.isEmpty()) {
      return AggregateSql.aggregate((AggregateFunction) called, type, arguments, "", over);
    }
    // More keys would change which rows a range holds, so there they order only the function's
    // values.
    String withinFrame =
        !numbersRows && function.get().tellsPeersApart() && untied.size() > order.size()
            ? Select.orderBy(untied)
            : "";
    String nulls = call.getOptionsCount() > 0 ? " IGNORE NULLS" : "";
    return AggregateSql.window(
        function.get(), type, Sql.join(", ", arguments) + withinFrame + nulls, over);
  }

  private Sql choice(Expression.IfThen choice, Select input, int depth) {
    StringBuilder text = new StringBuilder("(CASE");
    for (Expression.IfThen.IfClause branch : choice.getIfsList()) {
      text.append(" WHEN ").append(write(branch.getIf(), input, depth));
      text.append(" THEN ").append(write(branch.getThen(), input, depth));
    }
    Sql otherwise = write(choice.getElse(), input, depth);
    return new Sql(text + " ELSE " + otherwise + " END)", otherwise.type());
  }

  private List<Sql> arguments(List<FunctionArgument> arguments, Select input, int depth) {
    return arguments.stream()
        .filter(FunctionArgument::hasValue)
        .map(argument -> write(argument.getValue(), input, depth))
        .toList();
  }

  private static Sql in(Sql value, String options) {
    return new Sql("(" + value + " IN (" + options + "))", Simple.BOOLEAN);
  }
}
