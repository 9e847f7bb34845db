package dev.bellows.kernel.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.engine.CallbackVector;
import dev.bellows.interop.TypeShim;
import dev.bellows.json.JsonPath;
import dev.bellows.kernel.Kernel;
import dev.bellows.pages.json.JsonInput;
import dev.bellows.values.ZoneOffsets;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code variant_get} and {@code try_variant_get}, and with the path {@code $} a variant's cast.
 */
public final class VariantExtraction implements Kernel {
  /** What Java reads for bytes that are not UTF-8. */
  private static final char REPLACEMENT = '\uFFFD';

  private final JsonPath.Step[] steps;
  private final byte[][] keys;
  private final VariantReader variant = new VariantReader();

  /** Null if the result is a variant. */
  private final @Nullable VariantCast cast;

  private @Nullable VariantWriter part;

  public VariantExtraction(String path, DataType type, ZoneId zone) {
    steps = JsonPath.parse(path).toArray(JsonPath.Step[]::new);
    keys = new byte[steps.length][];
    for (int i = 0; i < steps.length; i++) {
      if (steps[i] instanceof JsonPath.Wildcard || path.indexOf(REPLACEMENT) >= 0) {
        throw JsonPath.unsupported(path);
      }
      keys[i] = (steps[i] instanceof JsonPath.Key key ? key.name() : "").getBytes(UTF_8);
    }
    cast = TypeShim.isVariant(type) ? null : new VariantCast(type, ZoneOffsets.of(zone));
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    try {
      variant.load(arguments[0], row);
      int value = find();
      if (value == VariantReader.MISSING) {
        result.setNull(row);
      } else if (cast != null) {
        return cast.cast(variant, value, row, result);
      } else {
        copy(value, row, result);
      }
      return true;
    } catch (JsonInput.Unusual e) {
      return false;
    }
  }

  private int find() {
    int value = VariantReader.ROOT;
    for (int i = 0; i < steps.length && value != VariantReader.MISSING; i++) {
      value =
          steps[i] instanceof JsonPath.Key key
              ? variant.field(value, keys[i], key.name().length() == keys[i].length)
              : variant.element(value, ((JsonPath.Index) steps[i]).position());
    }
    return value;
  }

  private void copy(int value, int row, CallbackVector result) {
    if (part == null) {
      part = new VariantWriter();
    }
    part.clear();
    variant.copy(value, part, 0);
    part.writeTo(result, row);
  }
}
