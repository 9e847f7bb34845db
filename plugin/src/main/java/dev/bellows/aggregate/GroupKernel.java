package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;

/** Takes a list for each group, in which null stands for an empty one. */
public record GroupKernel(Accumulator.Factory factory, Input input, Output output)
    implements VectorKernel {
  /** What the lists hold. */
  public enum Input {
    VALUES,
    BUFFERS
  }

  /** What a group gives. */
  public enum Output {
    BUFFER,
    RESULT
  }

  @Override
  public Body open() {
    Accumulator accumulator = factory.create();
    return (rows, arguments, result) -> {
      CallbackVector lists = arguments.get(0);
      CallbackVector[] fields = Vectors.fields(lists.elements());
      for (int row = 0; row < rows; row++) {
        accumulator.clear();
        if (!lists.isNull(row)) {
          add(accumulator, fields, Vectors.first(lists, row), Vectors.end(lists, row));
        }
        if (output == Output.BUFFER) {
          accumulator.writeBuffer(result, row);
        } else {
          accumulator.writeResult(result, row);
        }
      }
    };
  }

  private void add(Accumulator accumulator, CallbackVector[] fields, int first, int end) {
    if (input == Input.VALUES) {
      accumulator.addValues(fields, first, end);
      return;
    }
    for (int at = first; at < end; at++) {
      accumulator.addBuffer(fields[0].address(at), fields[0].length(at));
    }
  }
}
