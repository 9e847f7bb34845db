package dev.bellows.text;

import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.ParseMode;
import org.apache.spark.sql.catalyst.util.PermissiveMode$;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a scan that come from its files' lines.
 *
 * @param stored all that a line holds
 * @param required those that the scan gives, perhaps with the column for corrupt records
 * @param parsed the same without that column
 */
record Schemas(StructType stored, StructType required, StructType parsed) implements Serializable {
  static Schemas of(StructType table, StructType required, String corruptColumn) {
    return new Schemas(without(corruptColumn, table), required, without(corruptColumn, required));
  }

  /** Whether a malformed record gives just the values that could be read, and nulls. */
  boolean keepsPartialRows(ParseMode mode) {
    return mode instanceof PermissiveMode$ && required.size() == parsed.size();
  }

  private static StructType without(String column, StructType schema) {
    return new StructType(
        Stream.of(schema.fields())
            .filter(field -> !field.name().equals(column))
            .toArray(StructField[]::new));
  }
}
