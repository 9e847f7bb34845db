package dev.bellows.lake.decode;

import java.io.Serializable;
import org.apache.iceberg.types.Types;

/**
 * How records become rows.
 *
 * @param declared the columns whose types the pipeline names
 */
public record Decoding(
    Format format,
    Types.StructType declared,
    SchemaChanges schemaChanges,
    long maxBytes,
    int maxDepth)
    implements Serializable {
  /** What happens to a record with a field that the table lacks. */
  public enum SchemaChanges {
    EVOLVE,
    REJECT,
    IGNORE
  }
}
