package dev.bellows.optimizer.estimate;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A clause by which two sides can be hashed and joined. */
public record Equality(Expression left, Expression right) {
  public static Optional<Equality> of(Expression clause) {
    return (clause instanceof EqualTo || clause instanceof EqualNullSafe)
            && clause.children().forall(side -> side.references().nonEmpty())
        ? Optional.of(new Equality(clause.children().head(), clause.children().last()))
        : Optional.empty();
  }

  /** Turned so that its left is of the left side. */
  static Optional<Equality> between(
      Expression clause, AttributeSet leftSide, AttributeSet rightSide) {
    return of(clause).stream()
        .flatMap(
            written ->
                Stream.of(
                    written, new Equality(/* left= */ written.right, /* right= */ written.left)))
        .filter(
            equality ->
                equality.left.references().subsetOf(leftSide)
                    && equality.right.references().subsetOf(rightSide))
        .findFirst();
  }
}
