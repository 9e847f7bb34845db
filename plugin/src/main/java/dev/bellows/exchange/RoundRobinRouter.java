package dev.bellows.exchange;

import dev.bellows.columnar.Batch;
import org.apache.spark.util.random.XORShiftRandom;

/** Deals rows out in turn, from the partition at which Spark's task would start. */
record RoundRobinRouter(int partitions) implements Router {
  @Override
  public Assigner open(int mapPartition) {
    return new Assigner() {
      private int last = new XORShiftRandom(mapPartition).nextInt(partitions);

      @Override
      public void assign(Batch batch, int[] targets) {
        for (int row = 0; row < batch.rows(); row++) {
          last = last + 1 == partitions ? 0 : last + 1;
          targets[row] = last;
        }
      }
    };
  }
}
