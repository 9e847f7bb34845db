package dev.bellows.lake.commit;

import dev.bellows.lake.IngestException;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * Where a table keeps its checkpoints. The one in a snapshot's summary follows a rollback; the one
 * in the properties outlives expiry.
 */
public final class Checkpoints {
  static final String KEY = "bellows.ingest.checkpoint";

  /** That of the snapshot which was committed with the property. */
  static final String SEQUENCE_KEY = "bellows.ingest.sequence-number";

  private Checkpoints() {}

  public static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  /** The last that was committed, whether or not it has been rolled back. */
  public static Optional<Checkpoint> latest(TableMetadata table) {
    return Optional.ofNullable(table.properties().get(KEY)).map(Checkpoint::parse);
  }

  /** The one that the table's rows agree with. */
  public static Optional<Checkpoint> current(TableMetadata table) {
    Snapshot oldest = null;
    for (Snapshot snapshot = table.currentSnapshot();
        snapshot != null;
        snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId())) {
      if (snapshot.summary().containsKey(KEY)) {
        return Optional.of(Checkpoint.parse(snapshot.summary().get(KEY)));
      }
      oldest = snapshot;
    }
    Optional<Checkpoint> latest = latest(table);
    boolean followsLatest =
        oldest != null
            && oldest.parentId() != null
            && oldest.sequenceNumber() > table.propertyAsLong(SEQUENCE_KEY, Long.MAX_VALUE);
    if (latest.isPresent() && !followsLatest) {
      throw new IngestException(
          "The table was rolled back or replaced, and no snapshot that it now rests on says which offsets it holds. Roll it to a snapshot that ingest wrote, or ingest into a new table with --table.");
    }
    return latest;
  }
}
