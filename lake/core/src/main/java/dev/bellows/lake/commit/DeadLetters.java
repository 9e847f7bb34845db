package dev.bellows.lake.commit;

import dev.bellows.lake.pipeline.Destination;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.KafkaColumns;
import dev.bellows.lake.table.Rewriter;
import dev.bellows.lake.table.Tables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * The table of dead letters. Two tables cannot commit together, so a checkpoint lists the files,
 * and this table notes the serial of the last checkpoint whose files it has.
 */
public final class DeadLetters {
  private static final String PUBLISHED = "bellows.ingest.published";

  private final Table table;

  public DeadLetters(Table table) {
    this.table = table;
  }

  /** A new table does not take the files that an earlier one was given. */
  public static Table open(Catalog catalog, Destination destination, Table rows) {
    return Tables.forDeadLetters(
        catalog,
        destination,
        rows,
        Checkpoints.latest(Checkpoints.metadata(rows)).map(DeadLetters::mark).orElse(Map.of()));
  }

  long published() {
    return published(Checkpoints.metadata(table));
  }

  /** The checkpoint's files, unless the table has them. */
  public List<Checkpoint.DeadFile> unpublished(Checkpoint checkpoint) {
    return published() < checkpoint.serial() ? checkpoint.deadLetters() : List.of();
  }

  void publish(Checkpoint checkpoint) {
    if (!unpublished(checkpoint).isEmpty()) {
      AppendFiles append = once(checkpoint).newAppend();
      for (Checkpoint.DeadFile file : checkpoint.deadLetters()) {
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.location())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.bytes())
                .withRecordCount(file.records())
                .build());
      }
      commitUnlessDone(append);
    }
  }

  /** Removes the dead letters that will be read again. */
  void trim(Checkpoint checkpoint) {
    table.refresh();
    Snapshot start = table.currentSnapshot();
    // It fails, and is tried again, if a stale writer or compaction commits meanwhile.
    OverwriteFiles overwrite =
        GuardedOperations.on(
                table,
                base ->
                    Objects.equals(base.currentSnapshot(), start)
                        && published(base) < checkpoint.serial(),
                snapshot -> mark(checkpoint))
            .newOverwrite();
    Predicate<Record> stays = checkpoint::covers;
    Schema places = KafkaColumns.places(table.schema());
    for (FileScanTask file : FileRows.files(table)) {
      AtomicBoolean goesBeyond = new AtomicBoolean();
      FileRows.forEach(
          CloseableIterable.filter(FileRows.of(table, file, places), stays.negate()),
          row -> goesBeyond.set(true));
      if (goesBeyond.get()) {
        overwrite.deleteFile(file.file());
        Rewriter.plain(table)
            .write(
                CloseableIterable.filter(FileRows.of(table, file, Rewriter.columns(table)), stays),
                file)
            .forEach(overwrite::addFile);
      }
    }
    overwrite.commit();
  }

  private Table once(Checkpoint checkpoint) {
    return GuardedOperations.on(
        table, base -> published(base) < checkpoint.serial(), snapshot -> mark(checkpoint));
  }

  private static Map<String, String> mark(Checkpoint checkpoint) {
    return Map.of(PUBLISHED, String.valueOf(checkpoint.serial()));
  }

  private static void commitUnlessDone(AppendFiles append) {
    try {
      append.commit();
    } catch (GuardedOperations.Refused alreadyPublished) {
      // Another writer found the same checkpoint.
    }
  }

  private static long published(TableMetadata table) {
    return table.propertyAsLong(PUBLISHED, 0);
  }
}
