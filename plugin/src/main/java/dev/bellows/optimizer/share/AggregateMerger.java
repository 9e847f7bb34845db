package dev.bellows.optimizer.share;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Logic;
import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.interop.TypeShim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Merges aggregates: each function gets a FILTER for the rows of its own view. */
final class AggregateMerger {
  private final Merged input;
  private final List<Aggregate> aggregates;
  private final NewColumns keys = new NewColumns();
  private final NewColumns results = new NewColumns();

  /** For each view, the merged key that stands for each of its own. */
  private final List<Map<Expression, Expression>> ownKeys;

  private AggregateMerger(
      Merged input,
      List<Aggregate> aggregates,
      List<Expression> allKeys,
      List<Map<Expression, Expression>> ownKeys) {
    this.input = input;
    this.aggregates = aggregates;
    this.ownKeys = ownKeys;
    allKeys.forEach(keys::of);
  }

  static Optional<Merged> merge(List<Aggregate> aggregates) {
    return PlanMerger.mergeChildren(aggregates, 0)
        .flatMap(
            input -> {
              List<List<Expression>> keys =
                  IntStream.range(0, aggregates.size())
                      .mapToObj(
                          i ->
                              input
                                  .views()
                                  .get(i)
                                  .rewriteAll(Scala.list(aggregates.get(i).groupingExpressions())))
                      .toList();
              // Which of its spellings a collated key shows depends on the rows of its group.
              if (!keys.stream()
                  .flatMap(List::stream)
                  .allMatch(key -> TypeShim.isBinaryStable(key.dataType()))) {
                return Optional.empty();
              }
              if (keys.stream().map(PlanMerger::canonical).distinct().count() == 1) {
                return new AggregateMerger(
                        input,
                        aggregates,
                        keys.get(0),
                        keys.stream().map(own -> keysAs(own, key -> key)).toList())
                    .merge();
              }
              boolean expands =
                  keys.stream()
                      .allMatch(
                          own -> !own.isEmpty() && own.stream().allMatch(PlanMerger::isHarmless));
              return expands ? asGroupingSets(input, aggregates, keys).merge() : Optional.empty();
            });
  }

  /**
   * Aggregates with different keys take a copy of each row apiece, with its number as one more key.
   */
  private static AggregateMerger asGroupingSets(
      Merged input, List<Aggregate> aggregates, List<List<Expression>> keys) {
    Map<Expression, Attribute> slots = new LinkedHashMap<>();
    keys.stream()
        .flatMap(List::stream)
        .forEach(
            key ->
                slots.computeIfAbsent(key.canonicalized(), same -> Columns.fresh(key.dataType())));
    Attribute number = Columns.fresh(DataTypes.IntegerType);
    List<Seq<Expression>> copies = new ArrayList<>();
    List<View> views = new ArrayList<>();
    for (View view : input.views()) {
      Map<Expression, Expression> own = keysAs(keys.get(views.size()), key -> key);
      Literal ownNumber = new Literal(views.size(), DataTypes.IntegerType);
      List<Expression> copy = new ArrayList<>(Scala.list(input.plan().output()));
      slots.forEach(
          (key, slot) -> copy.add(own.getOrDefault(key, new Literal(null, slot.dataType()))));
      copy.add(
          view.conditions().isEmpty()
              ? ownNumber
              : new If(
                  Logic.all(view.conditions()),
                  ownNumber,
                  new Literal(null, DataTypes.IntegerType)));
      copies.add(Scala.seq(copy));
      views.add(view.where(List.of(new EqualTo(number, ownNumber))));
    }
    List<Attribute> allKeys = Stream.concat(slots.values().stream(), Stream.of(number)).toList();
    List<Attribute> output =
        Stream.concat(Scala.list(input.plan().output()).stream(), allKeys.stream()).toList();
    LogicalPlan expanded =
        new Filter(
            new IsNotNull(number), new Expand(Scala.seq(copies), Scala.seq(output), input.plan()));
    return new AggregateMerger(
        new Merged(expanded, views),
        aggregates,
        List.copyOf(allKeys),
        keys.stream()
            .map(own -> keysAs(own, key -> Objects.requireNonNull(slots.get(key.canonicalized()))))
            .toList());
  }

  private static Map<Expression, Expression> keysAs(
      List<Expression> own, UnaryOperator<Expression> merged) {
    return own.stream()
        .collect(Collectors.toMap(Expression::canonicalized, merged, (first, same) -> first));
  }

  private Optional<Merged> merge() {
    List<Set<Expression>> calls =
        IntStream.range(0, aggregates.size())
            .mapToObj(this::calls)
            .map(PlanMerger::canonical)
            .toList();
    List<View> views = new ArrayList<>();
    for (int i = 0; i < aggregates.size(); i++) {
      List<Expression> conditions = input.views().get(i).conditions();
      List<Expression> onKeys =
          conditions.stream().flatMap(test -> overKeys(test).stream()).toList();
      boolean wholeGroups = onKeys.size() == conditions.size();
      Map<Expression, Expression> columnOfCall = new HashMap<>();
      for (Expression item : calls(i)) {
        AggregateExpression call = (AggregateExpression) item;
        boolean isCommon =
            wholeGroups && calls.stream().allMatch(others -> others.contains(call.canonicalized()));
        if (!isCommon && !isCheapToAdd(call)) {
          return Optional.empty();
        }
        columnOfCall.put(
            call.canonicalized(), results.of(isCommon ? call : filtered(call, conditions)));
      }
      views.add(new View(columns(i, columnOfCall), wholeGroups ? onKeys : hasRows(conditions)));
    }
    List<Expression> grouping = keys.all().stream().map(key -> ((Alias) key).child()).toList();
    Aggregate merged =
        LogicalPlanShim.aggregate(
            grouping,
            Stream.concat(keys.all().stream(), results.all().stream()).toList(),
            input.plan());
    boolean resolves =
        views.stream()
            .flatMap(view -> view.columns().values().stream())
            .allMatch(value -> value.references().subsetOf(merged.outputSet()));
    return resolves ? Optional.of(new Merged(merged, views)) : Optional.empty();
  }

  private List<Expression> calls(int view) {
    return input
        .views()
        .get(view)
        .rewriteAll(Scala.list(aggregates.get(view).aggregateExpressions()))
        .stream()
        .flatMap(result -> Trees.nodes(result).stream())
        .filter(AggregateExpression.class::isInstance)
        .toList();
  }

  /** Any other would make Spark sort or expand the rows of all views. */
  private static boolean isCheapToAdd(AggregateExpression call) {
    return !call.isDistinct()
        && call.aggregateFunction() instanceof DeclarativeAggregate function
        && function.aggBufferAttributes().forall(buffer -> UnsafeRow.isMutable(buffer.dataType()));
  }

  private static Expression filtered(AggregateExpression call, List<Expression> conditions) {
    Option<Expression> filter = call.filter();
    if (!conditions.isEmpty()) {
      // Unlike AND, this computes the function's own filter for no row of another view.
      filter =
          Option.apply(
              filter.isEmpty()
                  ? Logic.all(conditions)
                  : new If(Logic.all(conditions), filter.get(), Literal.FalseLiteral()));
    }
    return new AggregateExpression(
        call.aggregateFunction(), call.mode(), false, filter, NamedExpression$.MODULE$.newExprId());
  }

  private List<Expression> hasRows(List<Expression> conditions) {
    if (keys.all().isEmpty()) {
      return List.of();
    }
    Expression rows =
        filtered(
            new Count(Scala.seq(List.of(new Literal(1, DataTypes.IntegerType))))
                .toAggregateExpression(),
            conditions);
    return List.of(new GreaterThan(results.of(rows), new Literal(0L, DataTypes.LongType)));
  }

  /**
   * The condition as one on the groups, if it goes by their keys alone. A group of floats has both
   * zeros.
   */
  private Optional<Expression> overKeys(Expression condition) {
    Expression above =
        Trees.rewrite(
            condition,
            part ->
                part.dataType()
                        .existsRecursively(
                            type -> type instanceof FloatType || type instanceof DoubleType)
                    ? part
                    : keys.find(part).map(Expression.class::cast).orElse(part));
    return above.references().nonEmpty()
            && above.references().intersect(input.plan().outputSet()).isEmpty()
        ? Optional.of(above)
        : Optional.empty();
  }

  private Map<ExprId, Expression> columns(int view, Map<Expression, Expression> columnOfCall) {
    Map<ExprId, Expression> columns = new LinkedHashMap<>();
    for (NamedExpression result : Scala.list(aggregates.get(view).aggregateExpressions())) {
      columns.put(
          result.exprId(),
          Trees.rewrite(
              input.views().get(view).rewrite((Expression) result),
              part -> {
                Expression key =
                    part instanceof Literal ? null : ownKeys.get(view).get(part.canonicalized());
                return key != null
                    ? keys.of(key)
                    : columnOfCall.getOrDefault(part.canonicalized(), part);
              }));
    }
    return columns;
  }
}
