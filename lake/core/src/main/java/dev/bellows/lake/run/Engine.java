package dev.bellows.lake.run;

/** Spark or Flink. */
public interface Engine {
  /** Returns when the job has caught up. An interrupt stops it. */
  void run(Job job) throws InterruptedException;
}
