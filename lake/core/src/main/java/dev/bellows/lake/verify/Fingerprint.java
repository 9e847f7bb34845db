package dev.bellows.lake.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of a row's values, without their columns. So it outlasts a column's new name, and a
 * new type that holds the same numbers.
 */
final class Fingerprint {
  private final IntStream.Builder hashes = IntStream.builder();
  private final boolean isStored;
  private final Set<Integer> skipped;

  /**
   * A stored row has Iceberg's generic values, and a decoded one its internal ones.
   *
   * @param skipped the ids of the fields to leave out
   */
  Fingerprint(boolean isStored, Set<Integer> skipped) {
    this.isStored = isStored;
    this.skipped = skipped;
  }

  void add(Types.NestedField field, @Nullable Object value) {
    if (!skipped.contains(field.fieldId())) {
      add(field.type(), value);
    }
  }

  private void add(Type type, @Nullable Object value) {
    if (value == null) {
      return;
    }
    if (type instanceof Types.StructType struct) {
      List<Types.NestedField> fields = struct.fields();
      for (int i = 0; i < fields.size(); i++) {
        add(fields.get(i), ((StructLike) value).get(i, Object.class));
      }
    } else if (type instanceof Types.ListType list) {
      addText("[]");
      ((List<?>) value).forEach(item -> add(list.elementType(), item));
    } else if (type instanceof Types.MapType map) {
      ((Map<?, ?>) value)
          .forEach(
              (key, item) -> {
                add(map.keyType(), key);
                add(map.valueType(), item);
              });
    } else {
      addScalar(isStored ? value : GenericDataUtil.internalToGeneric(type, value));
    }
  }

  void addScalar(Object value) {
    if (value instanceof ByteBuffer bytes) {
      addText(UTF_8.decode(bytes.duplicate()).toString());
    } else if (value instanceof byte[] bytes) {
      addText(new String(bytes, UTF_8));
    } else if (value instanceof BigDecimal number) {
      addNumber(number);
    } else if ((value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())) {
      addNumber(new BigDecimal(value.toString()));
      // The column may have been a float when this was written.
      if (isStored && value instanceof Double wide && wide.floatValue() == wide) {
        addNumber(new BigDecimal(Float.toString(wide.floatValue())));
      }
    } else {
      addText(value.toString());
    }
  }

  /** Call it once. */
  int[] sorted() {
    return hashes.build().sorted().toArray();
  }

  /** Whether the one has each hash of the other, at least as often. */
  static boolean includes(int[] all, int[] some) {
    int next = 0;
    for (int hash : all) {
      next += next < some.length && hash == some[next] ? 1 : 0;
    }
    return next == some.length;
  }

  static boolean includesEach(int[] all, int[] some) {
    return Arrays.stream(some).allMatch(hash -> Arrays.binarySearch(all, hash) >= 0);
  }

  private void addNumber(BigDecimal number) {
    BigDecimal least = number.stripTrailingZeros();
    // A whole number as a long prints it, unless that takes a great many zeros.
    addText(least.scale() < 0 && least.scale() > -20 ? least.toPlainString() : least.toString());
  }

  private void addText(String text) {
    hashes.add(text.hashCode());
  }
}
