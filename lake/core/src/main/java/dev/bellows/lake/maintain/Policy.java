package dev.bellows.lake.maintain;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What maintenance does.
 *
 * @param sortBy empty for the table's sort order
 * @param completeAfter how long after its end a time partition counts as complete
 * @param snapshotAge null for the table's own setting
 * @param dataAge null to keep all partitions
 * @param orphanAge no writer may take this long from a file to its commit
 */
public record Policy(
    Compaction compaction,
    String sortBy,
    Duration completeAfter,
    long fileBytes,
    @Nullable Duration snapshotAge,
    @Nullable Duration dataAge,
    Duration orphanAge)
    implements Serializable {
  public static final Policy DEFAULT =
      new Policy(
          Compaction.SORT, "", Duration.ofMinutes(10), 256L << 20, null, null, Duration.ofDays(3));

  public enum Compaction {
    SORT,
    Z_ORDER,
    BIN_PACK,
    NONE
  }

  /** Dead letters have none of the table's columns or partitions. */
  Policy forDeadLetters() {
    return new Policy(
        compaction == Compaction.NONE ? compaction : Compaction.BIN_PACK,
        "",
        completeAfter,
        fileBytes,
        snapshotAge,
        null,
        orphanAge);
  }
}
