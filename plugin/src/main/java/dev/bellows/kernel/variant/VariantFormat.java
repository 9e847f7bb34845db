package dev.bellows.kernel.variant;

import dev.bellows.pages.json.JsonInput;

/**
 * Parquet's variant encoding. A value's first byte has its basic type in the two low bits, and a
 * header above them. In a vector, as in Spark's rows, a variant is the length of its value in four
 * bytes, the value, and the metadata, which is a dictionary of keys.
 */
final class VariantFormat {
  static final int VERSION = 1;

  // The basic types.
  static final int PRIMITIVE = 0;
  static final int SHORT_STRING = 1;
  static final int OBJECT = 2;
  static final int ARRAY = 3;

  // The headers of primitives.
  static final int NULL = 0;
  static final int TRUE = 1;
  static final int FALSE = 2;
  static final int INT8 = 3;
  static final int INT16 = 4;
  static final int INT32 = 5;
  static final int INT64 = 6;
  static final int DOUBLE = 7;
  static final int DECIMAL4 = 8;
  static final int DECIMAL8 = 9;
  static final int DECIMAL16 = 10;
  static final int DATE = 11;
  static final int TIMESTAMP = 12;
  static final int TIMESTAMP_NTZ = 13;
  static final int FLOAT = 14;
  static final int BINARY = 15;
  static final int STRING = 16;

  static final int MAX_SHORT_STRING = 63;
  static final int DECIMAL4_DIGITS = 9;

  /** The least limit that any Spark sets for a value or for metadata is twice this. */
  static final int MAX_BYTES = 8 << 20;

  private VariantFormat() {}

  /** What follows the first byte of a primitive, other than a string or binary. */
  static int widthOf(int header) {
    return switch (header) {
      case NULL, TRUE, FALSE -> 0;
      case INT8 -> 1;
      case INT16 -> 2;
      case INT32, DATE, FLOAT -> 4;
      case DECIMAL4 -> 5;
      case DECIMAL8 -> 9;
      case DECIMAL16 -> 17;
      default -> {
        JsonInput.require(header <= TIMESTAMP_NTZ);
        yield 8;
      }
    };
  }
}
