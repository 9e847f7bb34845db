package dev.bellows.programs;

import java.util.List;
import java.util.function.Predicate;

/** Chooses a step's keys. Like a user, it often takes those of the steps before. */
final class Keys {
  private Keys() {}

  /** Of groups or partitions. */
  static List<String> grouping(Dice dice, Frame frame, Predicate<Field> eligible) {
    List<String> fresh = Field.names(dice.some(frame.fields(eligible), dice.oneOf(1, 1, 2)));
    List<String> keys = extended(dice, SortKey.names(frame.recent()), fresh);
    // Groups of one row test little.
    if (dice.chance(0.85) && frame.isUniqueBy(keys)) {
      keys = keys.size() > 1 ? keys.subList(0, 1) : fresh;
    }
    if (dice.chance(0.75)) {
      keys = Frame.concat(frame.layout().names(), keys);
    }
    // Several groups in each of a user's keys leave something to sort and to group again.
    if (dice.chance(0.6)
        && !frame.order().isStated()
        && keys.equals(frame.layout().names())
        && !frame.isUniqueBy(Frame.concat(keys, fresh))) {
      keys = Frame.concat(keys, fresh);
    }
    keys = keys.stream().filter(key -> eligible.test(frame.field(key))).toList();
    return keys.isEmpty() ? fresh : keys;
  }

  /** Of a sort within groups, which may be none. Half of them leave no ties, where that can be. */
  static List<SortKey> sorting(Dice dice, Frame frame, List<String> groups) {
    boolean descending = dice.chance(0.3);
    List<SortKey> fresh =
        dice
            .some(frame.fields(field -> !groups.contains(field.name())), dice.oneOf(1, 1, 2))
            .stream()
            .map(field -> new SortKey(field.name(), descending))
            .toList();
    List<SortKey> keys = extended(dice, frame.recent(), fresh);
    if (dice.chance(0.5)) {
      for (List<String> unique : frame.unique()) {
        if (frame.areExact(unique)
            && !frame.isUniqueBy(Frame.concat(groups, SortKey.names(keys)))) {
          keys = Frame.concat(keys, SortKey.ascending(unique));
        }
      }
    }
    List<SortKey> all = keys;
    List<String> names = SortKey.names(all);
    List<SortKey> chosen =
        all.stream()
            .filter(key -> !groups.contains(key.name()))
            .filter(key -> all.get(names.indexOf(key.name())).equals(key))
            .toList();
    return chosen.isEmpty() ? fresh : chosen;
  }

  private static <T> List<T> extended(Dice dice, List<T> recent, List<T> fresh) {
    List<T> keys =
        switch (dice.between(0, 9)) {
          case 0, 1, 2, 3 -> recent;
          case 4, 5 -> recent.stream().limit(1).toList();
          case 6, 7 -> Frame.concat(recent, fresh.subList(0, 1));
          default -> fresh;
        };
    return keys.isEmpty() ? fresh : keys;
  }
}
