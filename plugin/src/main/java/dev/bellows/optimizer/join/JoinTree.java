package dev.bellows.optimizer.join;

import java.util.List;

/**
 * One order of joining some inputs of a graph.
 *
 * @param inputs a bit for each
 * @param sides none for a single input, or else the larger and the smaller side
 */
record JoinTree(long inputs, double rows, double bytes, double cost, List<JoinTree> sides) {
  int onlyInput() {
    return Long.numberOfTrailingZeros(inputs);
  }
}
