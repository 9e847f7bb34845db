package dev.bellows.interop;

import com.google.common.base.Utf8;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** What differs between versions of Spark in text, collations and variants. */
public final class TypeShim {
  private TypeShim() {}

  public static boolean isValid(UTF8String text) {
    return Utf8.isWellFormed(text.getBytes());
  }

  /** Whether equal values have equal bytes, which a collation ends. */
  public static boolean isBinaryStable(DataType type) {
    return true;
  }

  public static boolean isVariant(DataType type) {
    return false;
  }

  public static boolean isVariantStruct(StructType type) {
    return false;
  }
}
