package dev.bellows.scan;

import java.util.List;
import java.util.Locale;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructField;

/** A wanted field is the stored one that has an equal key. */
interface FieldKeys {
  Object ofWanted(StructField field);

  /** {@code path} holds the names from the file's root to this field. */
  Object ofStored(Type field, List<String> path);

  /** As Spark's file sources match them. */
  record ByName(boolean caseSensitive) implements FieldKeys {
    @Override
    public Object ofWanted(StructField field) {
      return key(field.name());
    }

    @Override
    public Object ofStored(Type field, List<String> path) {
      return key(field.getName());
    }

    private String key(String name) {
      return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
    }
  }
}
