package dev.bellows.scan;

import java.util.List;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A wanted field is the stored one that has its key. */
interface FieldKeys {
  Object ofWanted(StructField field);

  /** {@code path} holds the names from the file's root to this field. */
  List<Object> ofStored(Type field, List<String> path);

  /** One of Spark's values, for the rows of a file that lacks the field. */
  default @Nullable Object defaultOf(StructField field) {
    return null;
  }

  /** Throws if the table's own reader would refuse to match the two. */
  default void check(StructType wanted, MessageType stored) {}
}
