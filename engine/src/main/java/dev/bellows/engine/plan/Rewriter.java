package dev.bellows.engine.plan;

import io.substrait.proto.AggregateRel;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.Rel;
import io.substrait.proto.SortField;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies the relations and expressions that {@link Relation} and {@link Scalar} build, from the top
 * down. A subclass replaces some, and calls this class's method for the parts of the others.
 */
abstract class Rewriter {
  Rel rewrite(Rel rel) {
    Rel.Builder copy = Rel.newBuilder();
    switch (rel.getRelTypeCase()) {
      case FILTER ->
          copy.setFilter(
              rel.getFilter().toBuilder()
                  .setInput(rewrite(rel.getFilter().getInput()))
                  .setCondition(rewrite(rel.getFilter().getCondition())));
      case PROJECT ->
          copy.setProject(
              rel.getProject().toBuilder()
                  .setInput(rewrite(rel.getProject().getInput()))
                  .clearExpressions()
                  .addAllExpressions(expressions(rel.getProject().getExpressionsList())));
      case AGGREGATE -> copy.setAggregate(aggregate(rel.getAggregate()));
      case JOIN ->
          copy.setJoin(
              rel.getJoin().toBuilder()
                  .setLeft(rewrite(rel.getJoin().getLeft()))
                  .setRight(rewrite(rel.getJoin().getRight()))
                  .setExpression(rewrite(rel.getJoin().getExpression())));
      case SORT ->
          copy.setSort(
              rel.getSort().toBuilder()
                  .setInput(rewrite(rel.getSort().getInput()))
                  .clearSorts()
                  .addAllSorts(keys(rel.getSort().getSortsList())));
      case FETCH ->
          copy.setFetch(rel.getFetch().toBuilder().setInput(rewrite(rel.getFetch().getInput())));
      case SET ->
          copy.setSet(
              rel.getSet().toBuilder()
                  .clearInputs()
                  .addAllInputs(rel.getSet().getInputsList().stream().map(this::rewrite).toList()));
      case EXTENSION_SINGLE ->
          copy.setExtensionSingle(
              rel.getExtensionSingle().toBuilder()
                  .setInput(rewrite(rel.getExtensionSingle().getInput())));
      default -> {
        return rel;
      }
    }
    return copy.build();
  }

  Expression rewrite(Expression expression) {
    if (expression.hasLiteral()
        || (expression.hasSelection() && !expression.getSelection().hasExpression())) {
      return expression;
    }
    if (expression.hasScalarFunction()) {
      return call(expression);
    }
    Expression.Builder copy = expression.toBuilder();
    switch (expression.getRexTypeCase()) {
      case SELECTION ->
          copy.getSelectionBuilder()
              .setExpression(rewrite(expression.getSelection().getExpression()));
      case WINDOW_FUNCTION -> {
        Expression.WindowFunction call = expression.getWindowFunction();
        copy.getWindowFunctionBuilder()
            .clearArguments()
            .addAllArguments(arguments(call.getArgumentsList()))
            .clearPartitions()
            .addAllPartitions(expressions(call.getPartitionsList()))
            .clearSorts()
            .addAllSorts(keys(call.getSortsList()));
      }
      case CAST -> copy.getCastBuilder().setInput(rewrite(expression.getCast().getInput()));
      case IF_THEN -> {
        for (Expression.IfThen.IfClause.Builder branch :
            copy.getIfThenBuilder().getIfsBuilderList()) {
          branch.setIf(rewrite(branch.getIf())).setThen(rewrite(branch.getThen()));
        }
        copy.getIfThenBuilder().setElse(rewrite(expression.getIfThen().getElse()));
      }
      case SINGULAR_OR_LIST ->
          copy.getSingularOrListBuilder()
              .setValue(rewrite(expression.getSingularOrList().getValue()))
              .clearOptions()
              .addAllOptions(expressions(expression.getSingularOrList().getOptionsList()));
      case NESTED ->
          copy.getNestedBuilder()
              .getListBuilder()
              .clearValues()
              .addAllValues(expressions(expression.getNested().getList().getValuesList()));
      case LAMBDA -> copy.getLambdaBuilder().setBody(rewrite(expression.getLambda().getBody()));
      case SUBQUERY -> {
        Expression.Subquery.InPredicate in = expression.getSubquery().getInPredicate();
        copy.getSubqueryBuilder()
            .getInPredicateBuilder()
            .setHaystack(rewrite(in.getHaystack()))
            .setNeedles(0, rewrite(in.getNeedles(0)));
      }
      default -> throw new UnsupportedPlanException("expression " + expression.getRexTypeCase());
    }
    return copy.build();
  }

  /** Most of a plan is calls, so one that stays the same is not copied. */
  private Expression call(Expression call) {
    List<FunctionArgument> arguments = arguments(call.getScalarFunction().getArgumentsList());
    if (arguments.equals(call.getScalarFunction().getArgumentsList())) {
      return call;
    }
    Expression.Builder copy = call.toBuilder();
    copy.getScalarFunctionBuilder().clearArguments().addAllArguments(arguments);
    return copy.build();
  }

  private AggregateRel.Builder aggregate(AggregateRel aggregate) {
    AggregateRel.Builder copy =
        aggregate.toBuilder()
            .setInput(rewrite(aggregate.getInput()))
            .clearGroupingExpressions()
            .addAllGroupingExpressions(expressions(aggregate.getGroupingExpressionsList()));
    for (AggregateRel.Measure.Builder measure : copy.getMeasuresBuilderList()) {
      List<FunctionArgument> arguments = arguments(measure.getMeasure().getArgumentsList());
      measure.getMeasureBuilder().clearArguments().addAllArguments(arguments);
      if (measure.hasFilter()) {
        measure.setFilter(rewrite(measure.getFilter()));
      }
    }
    return copy;
  }

  private List<Expression> expressions(List<Expression> expressions) {
    List<Expression> copies = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      copies.add(rewrite(expression));
    }
    return copies;
  }

  @SuppressWarnings("ReferenceEquality")
  private List<FunctionArgument> arguments(List<FunctionArgument> arguments) {
    List<FunctionArgument> copies = new ArrayList<>(arguments.size());
    for (FunctionArgument argument : arguments) {
      Expression value = argument.hasValue() ? rewrite(argument.getValue()) : argument.getValue();
      copies.add(
          value == argument.getValue()
              ? argument
              : FunctionArgument.newBuilder().setValue(value).build());
    }
    return copies;
  }

  private List<SortField> keys(List<SortField> keys) {
    List<SortField> copies = new ArrayList<>(keys.size());
    for (SortField key : keys) {
      copies.add(key.toBuilder().setExpr(rewrite(key.getExpr())).build());
    }
    return copies;
  }
}
