package dev.bellows.benchmarks.run;

/** How an answer stands to Spark's. */
public sealed interface Verdict {
  record Equal() implements Verdict {}

  record Different(String difference) implements Verdict {}

  /** The answer is Spark's own, or Spark gave none. */
  record NotCompared() implements Verdict {}
}
