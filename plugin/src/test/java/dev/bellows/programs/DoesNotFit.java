package dev.bellows.programs;

/** A step lacks the columns that it needs, or would give too many rows. Another takes its place. */
final class DoesNotFit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static void unless(boolean fits) {
    if (!fits) {
      throw new DoesNotFit();
    }
  }
}
