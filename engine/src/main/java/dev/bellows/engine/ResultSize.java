package dev.bellows.engine;

/** The engine takes a callback's results for a whole vector at once, outside its memory limit. */
final class ResultSize {
  private static final long MAX_BYTES = 128L << 20;

  private long bytes;

  void add(long more) {
    bytes += more;
    if (bytes > MAX_BYTES) {
      throw new IllegalStateException(
          "the values of a function that the engine takes at once are over "
              + (MAX_BYTES >> 20)
              + " MiB");
    }
  }
}
