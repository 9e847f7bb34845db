package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;

/**
 * Makes one value of the many columns of a sketch: the position and bits of each that is not zero.
 */
public record SparseWords() implements VectorKernel {
  static final int ENTRY_BYTES = Integer.BYTES + Long.BYTES;

  @Override
  public Body open() {
    Bytes bytes = new Bytes();
    return (rows, arguments, result) -> {
      CallbackVector[] words = arguments.toArray(CallbackVector[]::new);
      for (int row = 0; row < rows; row++) {
        for (int position = 0; position < words.length; position++) {
          long word = words[position].bits(row);
          if (word != 0) {
            bytes.room(ENTRY_BYTES).putInt(position).putLong(word);
          }
        }
        bytes.moveTo(result, row);
      }
    };
  }
}
