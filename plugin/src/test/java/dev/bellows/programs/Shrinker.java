package dev.bellows.programs;

import dev.bellows.programs.Trial.Fault;
import java.util.Optional;

/** Leaves out the steps and settings that a fault does not need. */
final class Shrinker {
  /** A race, or the replay of just the right task, does not come about each time. */
  private static final int TRIES = 3;

  private Shrinker() {}

  static Fault shrink(Fault found) {
    Fault least = found;
    Program before;
    do {
      before = least.program();
      for (String part : before.parts()) {
        Program smaller = least.program().without(part);
        if (smaller.code().length() < least.program().code().length()) {
          least = reproduce(smaller, least).orElse(least);
        }
      }
    } while (!least.program().omitted().equals(before.omitted()));
    return least;
  }

  private static Optional<Fault> reproduce(Program program, Fault like) {
    Trial trial = new Trial(program);
    Optional<Fault> fault = Optional.empty();
    for (int i = 0; i < TRIES && fault.isEmpty() && trial.failureOnSpark().isEmpty(); i++) {
      fault = trial.in(like.mode(), like.replayed());
    }
    return fault;
  }
}
