package dev.bellows.exchange;

import dev.bellows.columnar.Batch;
import java.io.Serializable;

/** Decides which partition each row goes to. */
public interface Router extends Serializable {
  /** Sends everything to partition 0, in order. */
  Router SINGLE = new SingleRouter();

  int partitions();

  /** Called once in each task, with the task's own partition. */
  Assigner open(int mapPartition);

  /** The state of a router in one task. */
  interface Assigner {
    /** Puts the partition of each row of the batch into {@code partitions}. */
    void assign(Batch batch, int[] partitions);
  }
}
