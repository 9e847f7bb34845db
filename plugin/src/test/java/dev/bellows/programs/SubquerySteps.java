package dev.bellows.programs;

import dev.bellows.programs.JoinSteps.Link;
import java.util.ArrayList;
import java.util.List;

/** Steps whose SQL has subqueries. */
final class SubquerySteps {
  /** Begins the name of a sum that is compared with itself. */
  static final String OWN_TOTAL = "own";

  private SubquerySteps() {}

  static Frame scalar(Site site, Frame input) {
    Dice dice = site.dice();
    Frame other = site.otherInput(input);
    String view = site.name("view");
    if (dice.chance(0.4)) {
      Link link = Link.between(dice, input, other);
      String test = dice.oneOf("%s < (select max(%s) from %s)", "%s = (select min(%s) from %s)");
      return filtered(
          input, other, view, test.formatted(link.left().name(), link.right().name(), view));
    }
    // Several totals of one frame, which the optimizer may compute together.
    List<String> expressions = new ArrayList<>(List.of("*"));
    List<Field> fields = new ArrayList<>(input.fields());
    for (Field argument : dice.some(other.fields(), dice.between(1, 3))) {
      Measure total = Measure.simple(dice, site.name("s" + expressions.size()), argument);
      expressions.add(
          "(select %s from %s where %s) as %s"
              .formatted(
                  total.call(), view, RowSteps.condition(dice, other), total.result().name()));
      fields.add(total.result().orNull());
    }
    String[] all = expressions.toArray(String[]::new);
    String code = "selectExpr(%s)".formatted(Node.quoted(expressions));
    return input
        .from(input.node().reading(other.node(), view, code, frame -> frame.selectExpr(all)))
        .withFields(fields);
  }

  /** Spark plans it as a join. */
  static Frame in(Site site, Frame input) {
    Dice dice = site.dice();
    Frame other = site.otherInput(input);
    Link link = Link.between(dice, input, other);
    String view = site.name("view");
    String test =
        "%s %s (select %s from %s)"
            .formatted(
                link.left().name(), dice.oneOf("in", "in", "not in"), link.right().name(), view);
    // Under OR, Spark tests NOT IN with a nested loop.
    if (dice.chance(0.3) && input.rows() * other.rows() < 10_000_000) {
      test += " or " + RowSteps.condition(dice, input);
    }
    return filtered(input, other, view, test).shuffled();
  }

  /**
   * Compares floating-point sums with a second copy of themselves, which keeps every row. Over a
   * scan Spark's copies agree to the last digit, since each task reads its rows in one order.
   */
  static Frame ownTotals(Site site, Frame input) {
    DoesNotFit.unless(site.isOnTrunk() && input.node().isScan());
    Dice dice = site.dice();
    List<String> keys = Keys.grouping(dice, input, Field::isExactKey);
    Field summed = dice.pick(input.fields(field -> field.type() == ColumnType.DOUBLE));
    Field total = Field.computed(site.name(OWN_TOTAL), ColumnType.DOUBLE, Certainty.ROUNDED);
    Frame totals =
        GroupSteps.aggregate(
            input,
            keys,
            List.of(new Measure("sum(%s)".formatted(summed.name()), summed, total)),
            List.of(total));
    String view = site.name("view");
    String test =
        dice.oneOf("%1$s in (select %1$s from %2$s)", "%1$s <= (select max(%1$s) from %2$s)");
    return filtered(totals, totals, view, test.formatted(total.name(), view));
  }

  private static Frame filtered(Frame input, Frame other, String view, String test) {
    String code = "where(\"%s\")".formatted(test);
    return input.from(input.node().reading(other.node(), view, code, frame -> frame.where(test)));
  }
}
