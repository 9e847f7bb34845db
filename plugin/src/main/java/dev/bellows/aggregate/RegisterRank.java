package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.hash.RowHash;

/**
 * What a value does to a HyperLogLog sketch: a rank, above the number of the register that must
 * reach it. However many values a group has, they make a few thousand of these.
 *
 * @param precision the number of bits of a hash that choose the register
 */
public record RegisterRank(int precision) implements VectorKernel {
  private static final long SEED = 42;

  @Override
  public Body open() {
    RowHash hashes = RowHash.xxHash64(SEED);
    return (rows, arguments, result) -> {
      CallbackVector values = arguments.get(0);
      for (int row = 0; row < rows; row++) {
        if (values.isNull(row)) {
          result.setNull(row);
          continue;
        }
        long hash = hashes.of(values, row);
        int rank = Long.numberOfLeadingZeros((hash << precision) | (1L << (precision - 1))) + 1;
        result.setBits(row, (rank << precision) | (int) (hash >>> (Long.SIZE - precision)));
      }
    };
  }
}
