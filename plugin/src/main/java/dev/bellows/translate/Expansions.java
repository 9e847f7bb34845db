package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import io.substrait.proto.JoinRel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ExpandExec;

/**
 * Translates the operator that copies each row once for each grouping set or distinct aggregate.
 */
final class Expansions {
  private Expansions() {}

  static Relation translate(ExpandExec expand, Relation input, Scopes scopes) {
    List<List<Expression>> copies =
        Scala.list(expand.projections()).stream().map(Scala::list).toList();
    if (copies.isEmpty()) {
      throw new UnsupportedPlanException("an empty list of grouping sets");
    }
    Relation numbered =
        input.join(
            JoinRel.JoinType.JOIN_TYPE_INNER,
            Relation.numbers(copies.size()),
            Conditions.truth(true));
    Scalar copy = numbered.field(input.types().size());
    Expressions scope = scopes.over(expand.child(), input);
    List<Scalar> columns = new ArrayList<>();
    for (int column = 0; column < expand.output().size(); column++) {
      Map<Scalar, List<Scalar>> copiesByValue = new LinkedHashMap<>();
      for (int number = 0; number < copies.size(); number++) {
        Scalar value = scope.translate(copies.get(number).get(column));
        copiesByValue
            .computeIfAbsent(value, same -> new ArrayList<>())
            .add(Conditions.integer(number));
      }
      List<Scalar.Branch> branches = new ArrayList<>();
      copiesByValue.forEach(
          (value, numbers) -> branches.add(new Scalar.Branch(isAmong(copy, numbers), value)));
      Scalar last = branches.remove(branches.size() - 1).value();
      columns.add(branches.isEmpty() ? last : Scalar.choose(branches, last));
    }
    return numbered.project(columns);
  }

  /** The engine makes a join of a long IN list. */
  private static Scalar isAmong(Scalar copy, List<Scalar> numbers) {
    return Conditions.any(
        numbers.stream().map(number -> Scalar.test(ScalarFunction.EQUAL, copy, number)).toList());
  }
}
