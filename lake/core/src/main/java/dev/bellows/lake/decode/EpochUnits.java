package dev.bellows.lake.decode;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The unit that a pipeline declares for the numbers in a timestamp, kept as the field's comment.
 */
public final class EpochUnits {
  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "seconds", TimeUnit.SECONDS,
          "millis", TimeUnit.MILLISECONDS,
          "micros", TimeUnit.MICROSECONDS,
          "nanos", TimeUnit.NANOSECONDS);

  private EpochUnits() {}

  public static Types.NestedField declare(Types.NestedField field, String unit) {
    if (!UNITS.containsKey(unit)) {
      throw new IllegalArgumentException(
          "'" + unit + "' is not one of seconds, millis, micros, nanos");
    }
    return Types.NestedField.from(field).withDoc(unit).build();
  }

  static @Nullable TimeUnit of(Types.NestedField declared) {
    return declared.doc() == null ? null : UNITS.get(declared.doc());
  }
}
