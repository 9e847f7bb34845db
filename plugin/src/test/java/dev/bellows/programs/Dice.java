package dev.bellows.programs;

import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Seeded choices. Each option draws a lot by its name, so a choice stays the same when other
 * options go. That lets a program lose a step and keep the rest.
 */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed, String purpose) {
    random = new SplittableRandom(mix(seed, purpose));
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Both bounds can come up. */
  int between(int least, int most) {
    return least + (int) (random.nextDouble() * (most - least + 1));
  }

  @SafeVarargs
  final <T> T oneOf(T... options) {
    return options[between(0, options.length - 1)];
  }

  Field pick(List<Field> options) {
    return some(options, 1).get(0);
  }

  /** At least one, and at most {@code count}. */
  List<Field> some(List<Field> options, int count) {
    DoesNotFit.unless(!options.isEmpty());
    return ranked(options, Field::name, Field::weight).stream().limit(count).toList();
  }

  /** The chance that an option comes first is in proportion to its weight. */
  <T> List<T> ranked(List<T> options, Function<T, String> name, ToDoubleFunction<T> weight) {
    long draw = random.nextLong();
    ToDoubleFunction<T> lot =
        option ->
            -Math.log(new SplittableRandom(mix(draw, name.apply(option))).nextDouble())
                / weight.applyAsDouble(option);
    return options.stream().sorted(Comparator.comparingDouble(lot)).toList();
  }

  private static long mix(long seed, String text) {
    long mixed = seed;
    for (int i = 0; i < text.length(); i++) {
      mixed = new SplittableRandom(mixed).nextLong() + text.charAt(i);
    }
    return mixed;
  }
}
