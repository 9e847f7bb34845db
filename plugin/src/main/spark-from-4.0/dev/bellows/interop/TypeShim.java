package dev.bellows.interop;

import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.execution.datasources.VariantMetadata;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.unsafe.types.UTF8String;

/** What differs between versions of Spark in text, collations and variants. */
public final class TypeShim {
  private TypeShim() {}

  public static boolean isValid(UTF8String text) {
    return text.isValid();
  }

  /** Whether equal values have equal bytes, which a collation ends. */
  public static boolean isBinaryStable(DataType type) {
    return UnsafeRowUtils.isBinaryStable(type);
  }

  public static boolean isVariant(DataType type) {
    return type instanceof VariantType;
  }

  public static boolean isVariantStruct(StructType type) {
    return VariantMetadata.isVariantStruct(type);
  }
}
