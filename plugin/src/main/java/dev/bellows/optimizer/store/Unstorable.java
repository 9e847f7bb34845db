package dev.bellows.optimizer.store;

/** Says why a result is computed and not stored. */
final class Unstorable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unstorable(String reason) {
    super(reason);
  }
}
