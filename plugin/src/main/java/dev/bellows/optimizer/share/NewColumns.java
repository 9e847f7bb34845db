package dev.bellows.optimizer.share;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import scala.collection.Seq;

/** The columns of a merged operator, one for each value however many views want it. */
final class NewColumns {
  private final Map<Expression, NamedExpression> byValue = new LinkedHashMap<>();

  Attribute of(Expression value) {
    return byValue
        .computeIfAbsent(value.canonicalized(), same -> Columns.named(value))
        .toAttribute();
  }

  Optional<Attribute> find(Expression value) {
    return Optional.ofNullable(byValue.get(value.canonicalized()))
        .map(NamedExpression::toAttribute);
  }

  List<NamedExpression> all() {
    return List.copyOf(byValue.values());
  }

  List<NamedExpression> after(Seq<Attribute> input) {
    return Stream.<NamedExpression>concat(Scala.list(input).stream(), byValue.values().stream())
        .toList();
  }
}
