package dev.bellows.lake.maintain;

import dev.bellows.lake.commit.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Expires snapshots, and deletes the files that no kept one reaches. Iceberg's own cleanup deletes
 * a file once an entry for it was removed, though other deletion vectors in it may be live.
 *
 * @param age null for the table's own setting
 */
record Expiry(Table table, @Nullable Duration age, Instant now) {
  List<Snapshot> due() {
    return operation().apply();
  }

  void apply(List<Snapshot> due) {
    // With no carrier, the oldest snapshot's parent id may be the last link to the checkpoint.
    if (Checkpoints.carrier(Checkpoints.metadata(table)).map(due::contains).orElse(true)) {
      Checkpoints.carryForward(table);
    }
    TableMetadata before = Checkpoints.metadata(table);
    // A REST catalog may load them only now.
    List<Snapshot> unused = before.snapshots();
    operation().commit();
    table.refresh();
    TableMetadata after = Checkpoints.metadata(table);
    Set<String> files;
    try {
      files =
          new Reachable(after, table.io())
              .onlyIn(before, snapshot -> after.snapshot(snapshot.snapshotId()) == null);
    } catch (NotFoundException anotherExpiry) {
      // What that one leaves is removed as orphans.
      return;
    }
    CatalogUtil.deleteFiles(table.io(), files, "expired");
  }

  private ExpireSnapshots operation() {
    ExpireSnapshots expiry =
        table.expireSnapshots().cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
    return age == null ? expiry : expiry.expireOlderThan(now.minus(age).toEpochMilli());
  }
}
