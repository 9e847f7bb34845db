package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** About how many bytes a value takes with all its parts. Null takes none. */
public record ValueSize() implements VectorKernel {
  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      IntToLongFunction sizes = sizes(arguments.get(0));
      for (int row = 0; row < rows; row++) {
        result.setBits(row, sizes.applyAsLong(row));
      }
    };
  }

  static IntToLongFunction sizes(CallbackVector values) {
    IntToLongFunction parts = sizesOfParts(values);
    return row -> values.isNull(row) ? 0 : Long.BYTES + parts.applyAsLong(row);
  }

  private static IntToLongFunction sizesOfParts(CallbackVector values) {
    if (values.type() instanceof ValueType.Sequence) {
      IntToLongFunction elements = sizes(values.elements());
      return row ->
          IntStream.range(Vectors.first(values, row), Vectors.end(values, row))
              .mapToLong(at -> Math.max(Long.BYTES, elements.applyAsLong(at)))
              .sum();
    } else if (values.type() instanceof ValueType.Struct) {
      return Stream.of(Vectors.fields(values))
          .map(ValueSize::sizes)
          .reduce((one, other) -> row -> one.applyAsLong(row) + other.applyAsLong(row))
          .orElseThrow();
    }
    return Vectors.isBytes(values.type()) ? row -> Long.BYTES + values.length(row) : row -> 0;
  }
}
