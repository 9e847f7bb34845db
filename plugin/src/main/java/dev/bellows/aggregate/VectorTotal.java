package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;

/** Gives each row the sum of all arguments, over all the rows that the engine takes at once. */
public record VectorTotal() implements VectorKernel {
  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      long total = 0;
      for (CallbackVector values : arguments) {
        for (int row = 0; row < rows; row++) {
          total += values.isNull(row) ? 0 : values.bits(row);
        }
      }
      for (int row = 0; row < rows; row++) {
        result.setBits(row, total);
      }
    };
  }
}
