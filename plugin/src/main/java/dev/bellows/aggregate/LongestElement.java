package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The largest {@link ValueSize} among the elements of a list, or zero if it has none. */
public record LongestElement() implements VectorKernel {
  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector lists = arguments.get(0);
      IntToLongFunction sizes = ValueSize.sizes(lists.elements());
      int first = 0;
      int end = 0;
      long longest = 0;
      for (int row = 0; row < rows; row++) {
        // After a join, many rows may share one long list.
        if (!lists.isNull(row)
            && (Vectors.first(lists, row) != first || Vectors.end(lists, row) != end)) {
          first = Vectors.first(lists, row);
          end = Vectors.end(lists, row);
          longest = IntStream.range(first, end).mapToLong(sizes).max().orElse(0);
        }
        result.setBits(row, lists.isNull(row) ? 0 : longest);
      }
    };
  }
}
