package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.SparkRows;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.delta.constraints.CheckDeltaInvariant;
import org.apache.spark.sql.delta.constraints.Constraint;
import org.apache.spark.sql.delta.constraints.Constraints;
import org.apache.spark.sql.delta.constraints.DeltaInvariantCheckerExec$;
import org.apache.spark.sql.delta.util.AnalysisHelper;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * Checks batches with Delta's own expressions, which see only the columns that they name. Delta's
 * code looks at {@code NOT NULL} only in a batch that breaks it.
 */
@SuppressWarnings("serial") // The lists are the JDK's, which serialize.
final class DeltaConstraints implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Attribute> columns;
  private final List<Expression> checks;

  DeltaConstraints(SparkPlan query, Seq<Constraint> constraints) {
    columns = Scala.list(query.output());
    List<CheckDeltaInvariant> built =
        Scala.list(
            DeltaInvariantCheckerExec$.MODULE$
                .apply(query.session(), query, constraints)
                .constraints());
    // All tasks get one value of the current time.
    checks =
        Scala.list(
            ComputeCurrentTime.apply(
                    new AnalysisHelper.FakeLogicalPlan(
                        Scala.<Expression>seq(built), Scala.seq(List.of())))
                .expressions());
  }

  /** For one task. It gives the batch back, or throws Delta's error for the first bad row. */
  UnaryOperator<Batch> checker() {
    List<Integer> required =
        checks.stream()
            .filter(DeltaConstraints::forbidsNullInAColumn)
            .map(check -> place((Attribute) ((CheckDeltaInvariant) check).child()))
            .toList();
    Consumer<Batch> others =
        byRow(checks.stream().filter(check -> !forbidsNullInAColumn(check)).toList());
    return batch -> {
      boolean hasNull =
          required.stream()
              .anyMatch(place -> batch.columns().get(place).nullCount(batch.rows()) > 0);
      (hasNull ? byRow(checks) : others).accept(batch);
      return batch;
    };
  }

  private static boolean forbidsNullInAColumn(Expression check) {
    return check instanceof CheckDeltaInvariant invariant
        && invariant.constraint() instanceof Constraints.NotNull
        && invariant.child() instanceof Attribute;
  }

  private Consumer<Batch> byRow(List<Expression> chosen) {
    if (chosen.isEmpty()) {
      return batch -> {};
    }
    List<Attribute> read =
        columns.stream()
            .filter(
                column -> chosen.stream().anyMatch(check -> check.references().contains(column)))
            .toList();
    List<Integer> places = read.stream().map(this::place).toList();
    SparkRows rows = new SparkRows(read.stream().map(Attribute::dataType).toList());
    UnsafeProjection assertions = UnsafeProjection.create(Scala.seq(chosen), Scala.seq(read));
    return batch ->
        rows.of(new Batch(batch.rows(), places.stream().map(batch.columns()::get).toList()))
            .foreach(assertions);
  }

  private int place(Attribute column) {
    return columns.stream().map(Attribute::exprId).toList().indexOf(column.exprId());
  }
}
