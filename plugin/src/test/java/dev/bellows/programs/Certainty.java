package dev.bellows.programs;

/** How far all valid runs of a program agree on a column. */
enum Certainty {
  EXACT,
  /** But for the last digits of a floating-point aggregate. */
  ROUNDED,
  /** It depends on how a tie is broken. */
  OPEN;

  Certainty and(Certainty other) {
    return compareTo(other) > 0 ? this : other;
  }
}
