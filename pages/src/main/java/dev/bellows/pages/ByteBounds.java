package dev.bellows.pages;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Finds the least and greatest of a page's strings or wide numbers. Parquet's statistics would
 * compare each of them a byte at a time.
 */
final class ByteBounds {
  private final PlainValues values;

  /** Text starts with its length. */
  private final int prefix;

  private final boolean signed;

  private ByteBounds(PlainValues values, PrimitiveType type) {
    this.values = values;
    prefix = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
    signed = type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation;
  }

  /** Does nothing for the types that are not runs of bytes. */
  static void add(PlainValues values, Statistics<?> statistics) {
    if (statistics.type().getPrimitiveTypeName().javaType == Binary.class && values.count() > 0) {
      new ByteBounds(values, statistics.type()).addTo(statistics);
    }
  }

  private void addTo(Statistics<?> statistics) {
    int least = 0;
    int greatest = 0;
    for (int i = 1; i < values.count(); i++) {
      if (compare(i, least) < 0) {
        least = i;
      } else if (compare(i, greatest) > 0) {
        greatest = i;
      }
    }
    for (int bound : new int[] {least, greatest}) {
      statistics.updateStats(
          Binary.fromReusedByteArray(
              values.array(), values.start(bound) + prefix, values.length(bound) - prefix));
    }
  }

  private int compare(int one, int other) {
    byte[] bytes = values.array();
    int left = values.start(one);
    int right = values.start(other);
    return signed && bytes[left] != bytes[right]
        ? bytes[left] - bytes[right]
        : Arrays.compareUnsigned(
            bytes,
            left + prefix,
            values.start(one + 1),
            bytes,
            right + prefix,
            values.start(other + 1));
  }
}
