package dev.bellows.exchange;

import java.util.Arrays;

/** The type of {@link Router#SINGLE}. */
record SingleRouter() implements Router {
  @Override
  public int partitions() {
    return 1;
  }

  @Override
  public Assigner open(int mapPartition) {
    return (batch, partitions) -> Arrays.fill(partitions, 0);
  }
}
