package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import org.apache.spark.unsafe.Platform;

/** Spark's order of the values in one vector, by their positions. */
record ElementOrder(CallbackVector values, boolean isDescending, boolean nullsFirst) {
  int compare(int left, int right) {
    if (values.isNull(left) || values.isNull(right)) {
      return Boolean.compare(values.isNull(left), values.isNull(right)) * (nullsFirst ? -1 : 1);
    }
    return isDescending ? ascending(right, left) : ascending(left, right);
  }

  /** A number that orders two values unless they have the same. */
  long prefix(int at) {
    if (values.isNull(at)) {
      return nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return isDescending ? ~ascendingPrefix(at) : ascendingPrefix(at);
  }

  private int ascending(int left, int right) {
    if (Vectors.isBytes(values.type())) {
      return compareBytes(left, right);
    }
    int order = Long.compare(ascendingPrefix(left), ascendingPrefix(right));
    return order == 0 && Vectors.isWideDecimal(values.type())
        ? Long.compareUnsigned(values.bits(left), values.bits(right))
        : order;
  }

  private int compareBytes(int left, int right) {
    int common = Math.min(values.length(left), values.length(right));
    long one = values.address(left);
    long other = values.address(right);
    int at = 0;
    while (at + Long.BYTES <= common
        && Platform.getLong(null, one + at) == Platform.getLong(null, other + at)) {
      at += Long.BYTES;
    }
    for (; at < common; at++) {
      int order =
          Byte.compareUnsigned(
              Platform.getByte(null, one + at), Platform.getByte(null, other + at));
      if (order != 0) {
        return order;
      }
    }
    return values.length(left) - values.length(right);
  }

  private long ascendingPrefix(int at) {
    ValueType type = values.type();
    if (Vectors.isBytes(type)) {
      return Vectors.bytes(values, at).getPrefix() ^ Long.MIN_VALUE;
    } else if (type.isFloatingPoint()) {
      // Adding zero makes the two zeros one.
      return FloatKey.of(Vectors.toDouble(values.bits(at), type) + 0d);
    }
    return Vectors.isWideDecimal(type) ? values.upperBits(at) : values.bits(at);
  }
}
