package dev.bellows.change;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.BellowsInputExec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.MergeRowsExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.Tuple2;

/**
 * Turns Spark's {@code MergeRowsExec} into projections beneath a {@link Tally}. The first finds the
 * number of each row's step, and the second computes that step's values.
 */
public final class MergeOperator {
  private static final String METRIC = "numTargetRows";

  /** Those of Spark 4.1. Earlier ones have none. */
  private static final List<String> METRICS =
      List.of(
          "Copied",
          "Inserted",
          "Updated",
          "Deleted",
          "MatchedUpdated",
          "MatchedDeleted",
          "NotMatchedBySourceUpdated",
          "NotMatchedBySourceDeleted");

  private static final int NO_STEP = -1;

  /**
   * What an instruction does with a row. One that splits the row is two steps.
   *
   * @param values none if the row is dropped
   * @param metrics the ends of the names of those that count it
   */
  private record Step(List<Expression> values, Set<String> metrics, boolean hasSecond) {}

  private final MergeRowsExec merge;
  private final List<Step> steps = new ArrayList<>();
  private Attribute step = Columns.fresh(DataTypes.IntegerType);

  private MergeOperator(MergeRowsExec merge) {
    this.merge = merge;
  }

  /** Empty if it does something that is not known here. */
  public static Optional<BellowsTallyExec> rewrite(MergeRowsExec merge) {
    Set<String> metrics = Scala.map(merge.metrics()).keySet();
    boolean isKnown =
        !CodegenSupport.class.isInstance(merge)
            && (metrics.isEmpty()
                || metrics.equals(Set.copyOf(METRICS.stream().map(METRIC::concat).toList())))
            && merge.expressions().forall(Expression::deterministic);
    return isKnown ? Optional.of(new MergeOperator(merge).build()) : Optional.empty();
  }

  private BellowsTallyExec build() {
    Expression isMatch = new And(merge.isTargetRowPresent(), merge.isSourceRowPresent());
    Expression choice =
        choose(
            List.of(
                new Tuple2<>(isMatch, firstOf(merge.matchedInstructions(), "Matched")),
                new Tuple2<>(
                    merge.isSourceRowPresent(), firstOf(merge.notMatchedInstructions(), "Matched")),
                new Tuple2<>(
                    merge.isTargetRowPresent(),
                    firstOf(merge.notMatchedBySourceInstructions(), "NotMatchedBySource"))),
            number(NO_STEP));
    List<NamedExpression> columns = new ArrayList<>(Scala.list(merge.child().output()));
    columns.add(Columns.as(choice, step));
    SparkPlan rows = withSecondSteps(new ProjectExec(Scala.seq(columns), merge.child()));

    List<Attribute> output = Scala.list(merge.output());
    TallyBuilder tally =
        new TallyBuilder(
            output,
            IntStream.range(0, output.size())
                .mapToObj(column -> valueOf(column, output.get(column).dataType()))
                .toList());
    Optional<SparkPlan> metricsOwner = Optional.empty();
    if (merge.metrics().nonEmpty()) {
      // Spark's write takes the summary of its commit from a node of this class.
      SparkPlan owner = Trees.mapChildren(merge, child -> BellowsInputExec.of(0, child));
      for (String name : METRICS) {
        Expression flag = isAt(each -> each.metrics().contains(name));
        if (!flag.equals(Literal.FalseLiteral())) {
          tally.count(owner.metrics().apply(METRIC + name), flag);
        }
      }
      metricsOwner = Optional.of(owner);
    }
    return tally.build(
        rows,
        isAt(each -> !each.values().isEmpty()),
        merge.checkCardinality() ? Optional.of(matchedId(isMatch)) : Optional.empty(),
        metricsOwner);
  }

  /** The number of the first step of the first instruction whose condition holds. */
  private Expression firstOf(
      scala.collection.Seq<MergeRows.Instruction> instructions, String clause) {
    List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
    for (MergeRows.Instruction instruction : Scala.list(instructions)) {
      branches.add(new Tuple2<>(instruction.condition(), number(steps.size())));
      List<List<Expression>> rows = Scala.stream(instruction.outputs()).map(Scala::list).toList();
      steps.add(
          new Step(
              rows.isEmpty() ? List.of() : rows.get(0),
              metricsOf(instruction, clause),
              rows.size() > 1));
      if (rows.size() > 1) {
        steps.add(new Step(rows.get(1), Set.of(), false));
      }
    }
    return choose(branches, number(NO_STEP));
  }

  private Set<String> metricsOf(MergeRows.Instruction instruction, String clause) {
    if (merge.metrics().isEmpty()) {
      return Set.of();
    }
    String action =
        instruction instanceof MergeRows.Keep keep
            ? keep.productElement(0).toString()
            : instruction instanceof MergeRows.Split ? "Update" : "Delete";
    return switch (action) {
      case "Copy" -> Set.of("Copied");
      case "Insert" -> Set.of("Inserted");
      case "Update", "Delete" -> Set.of(action + "d", clause + action + "d");
      default -> throw new IllegalArgumentException("a merge's action " + action);
    };
  }

  /** Gives a row that is split twice, with the number of each step. */
  private SparkPlan withSecondSteps(SparkPlan rows) {
    List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      branches.add(
          new Tuple2<>(
              new EqualTo(step, number(i)),
              steps.get(i).hasSecond() ? numbers(i, i + 1) : numbers(i)));
    }
    if (steps.stream().noneMatch(Step::hasSecond)) {
      return rows;
    }
    step = Columns.fresh(DataTypes.IntegerType);
    return new GenerateExec(
        new Explode(choose(branches, numbers(NO_STEP))),
        merge.child().output(),
        false,
        Scala.seq(List.of(step)),
        rows);
  }

  /** A dropped row computes nothing that could fail. */
  private Expression valueOf(int column, DataType type) {
    Map<Expression, List<Expression>> stepsByValue = new LinkedHashMap<>();
    List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      if (!steps.get(i).values().isEmpty()) {
        Expression value = Columns.withoutAlias(steps.get(i).values().get(column));
        stepsByValue
            .computeIfAbsent(value, same -> new ArrayList<>())
            .add(new EqualTo(step, number(i)));
      }
    }
    Expression rest = new Literal(null, type);
    for (var entry : stepsByValue.entrySet()) {
      Expression value = entry.getKey();
      if (!DataType.equalsStructurally(value.dataType(), type, true)) {
        throw new IllegalArgumentException("a merge's value of another type, " + value);
      } else if (value instanceof Attribute && rest instanceof Literal) {
        rest = value;
      } else {
        branches.add(new Tuple2<>(Logic.any(entry.getValue()), value));
      }
    }
    return choose(branches, rest);
  }

  private Expression matchedId(Expression isMatch) {
    Attribute id =
        Scala.stream(merge.child().output())
            .filter(column -> column.name().equalsIgnoreCase(MergeRows.ROW_ID()))
            .findFirst()
            .orElseThrow();
    Expression none = new Literal(null, id.dataType());
    List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).hasSecond()) {
        branches.add(new Tuple2<>(new EqualTo(step, number(i + 1)), none));
      }
    }
    return choose(branches, new If(isMatch, id, none));
  }

  private Expression isAt(Predicate<Step> test) {
    return Logic.any(
        IntStream.range(0, steps.size())
            .filter(i -> test.test(steps.get(i)))
            .<Expression>mapToObj(i -> new EqualTo(step, number(i)))
            .toList());
  }

  private static Expression choose(List<Tuple2<Expression, Expression>> branches, Expression rest) {
    return branches.isEmpty() ? rest : new CaseWhen(Scala.seq(branches), Option.apply(rest));
  }

  private static Expression number(int value) {
    return new Literal(value, DataTypes.IntegerType);
  }

  private static Expression numbers(int... values) {
    return new Literal(
        new GenericArrayData(values), DataTypes.createArrayType(DataTypes.IntegerType, false));
  }
}
