package dev.bellows.lake.decode;

import java.io.Serializable;

/** How records become rows. */
public record Decoding(Format format, SchemaChanges schemaChanges, long maxBytes, int maxDepth)
    implements Serializable {
  /** What happens to a record with a field that the table lacks. */
  public enum SchemaChanges {
    EVOLVE,
    REJECT,
    IGNORE
  }
}
