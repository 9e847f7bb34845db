package dev.bellows.programs;

import java.util.List;

/** Steps with a window function. */
final class WindowSteps {
  private WindowSteps() {}

  /** Over open keys its values are open, but it still keeps every row. */
  static Frame total(Site site, Frame input) {
    Dice dice = site.dice();
    List<String> keys = partitions(dice, input, true);
    Measure measure = Measure.simple(dice, site.name("w"), dice.pick(input.fields()));
    Certainty certainty = input.areExact(keys) ? Certainty.EXACT : Certainty.OPEN;
    return input
        .add(over(measure.call(), keys, List.of(), ""), measure.result().atBest(certainty))
        .groupedBy(keys);
  }

  static Frame running(Site site, Frame input) {
    Dice dice = site.dice();
    List<String> keys = partitions(dice, input, true);
    List<SortKey> order = Keys.sorting(dice, input, keys);
    boolean knowsPeers = input.areExact(Frame.concat(keys, SortKey.names(order)));
    Certainty byPeers = knowsPeers ? Certainty.EXACT : Certainty.OPEN;
    Certainty byRows = hasNoTies(input, keys, order) ? Certainty.EXACT : Certainty.OPEN;
    String name = site.name("w");
    Field argument = dice.pick(input.fields());
    Measure measure = Measure.simple(dice, name, argument);
    Field number = Field.computed(name, ColumnType.INTEGER, Certainty.EXACT);
    String rows =
        dice.oneOf(" rows unbounded preceding", " rows between 2 preceding and 1 following");
    Frame result =
        switch (dice.between(0, 4)) {
          case 0 -> input.add(over("row_number()", keys, order, ""), number.atBest(byRows));
          case 1 ->
              input.add(
                  over(dice.oneOf("rank()", "dense_rank()"), keys, order, ""),
                  number.atBest(byPeers));
          case 2 ->
              input.add(
                  over(dice.oneOf("lag(", "lead(") + argument.name() + ")", keys, order, ""),
                  argument.named(name).orNull().atBest(byRows));
          case 3 ->
              input.add(over(measure.call(), keys, order, ""), measure.result().atBest(byPeers));
          default ->
              input.add(over(measure.call(), keys, order, rows), measure.result().atBest(byRows));
        };
    return result.groupedBy(keys).withRecent(Frame.concat(SortKey.ascending(keys), order));
  }

  /** However uncertain a column is, some row of each group has the group's greatest value. */
  static Frame best(Site site, Frame input) {
    Dice dice = site.dice();
    List<String> keys = partitions(dice, input, false);
    List<Field> uncertain = input.fields(field -> !field.isExact());
    Field value = dice.pick(uncertain.isEmpty() ? input.fields() : uncertain);
    Field best = value.named(site.name("best")).repeating(Field.MANY);
    Frame winners =
        input
            .add(over(dice.oneOf("max(", "min(") + value.name() + ")", keys, List.of(), ""), best)
            .groupedBy(keys)
            .where(value.name() + (value.nullable() ? " <=> " : " = ") + best.name());
    if (value.isExact()) {
      return winners;
    }
    // How many rows tie for it is open, so only one is kept.
    List<Field> kept = Frame.concat(keys.stream().map(input::field).toList(), List.of(best));
    return GroupSteps.dropDuplicates(winners.keep(kept), keys);
  }

  static Frame top(Site site, Frame input) {
    Dice dice = site.dice();
    List<String> keys = partitions(dice, input, false);
    List<SortKey> order = Keys.sorting(dice, input, keys);
    int count = dice.oneOf(1, 1, 1, 3);
    Field place = Field.computed(site.name("place"), ColumnType.INTEGER, Certainty.EXACT);
    Frame kept =
        input
            .add(over("row_number()", keys, order, ""), place)
            .where(place.name() + (count == 1 ? " = 1" : " <= " + count))
            .groupedBy(keys)
            .atMost(input.groups(keys) * count);
    List<String> position = Frame.concat(keys, List.of(place.name()));
    kept = kept.uniqueBy(count == 1 ? keys : position);
    return hasNoTies(input, keys, order)
        ? kept
        : kept.openBut(Frame.concat(position, input.exactPrefix(order)));
  }

  private static boolean hasNoTies(Frame input, List<String> keys, List<SortKey> order) {
    return input.areExact(keys) && input.isUniqueBy(Frame.concat(keys, input.exactPrefix(order)));
  }

  /** Over groups of one row a window does little, so it then takes other keys. */
  private static List<String> partitions(Dice dice, Frame input, boolean mayBeOpen) {
    List<Field> eligible = input.fields(mayBeOpen ? Field::isKey : Field::isExactKey);
    List<String> keys = Keys.grouping(dice, input, eligible::contains);
    List<Field> open = eligible.stream().filter(field -> !field.isExact()).toList();
    if (dice.chance(0.7) && !open.isEmpty()) {
      return Field.names(dice.some(open, dice.between(1, 2)));
    }
    List<String> other = List.of(dice.pick(eligible).name());
    return dice.chance(0.05) ? List.of() : input.isUniqueBy(keys) ? other : keys;
  }

  private static String over(String call, List<String> keys, List<SortKey> order, String frame) {
    String partitions = keys.isEmpty() ? "" : "partition by " + String.join(", ", keys);
    String sort = order.isEmpty() ? "" : " order by " + SortKey.sql(order);
    return "%s over (%s)".formatted(call, (partitions + sort + frame).strip());
  }
}
