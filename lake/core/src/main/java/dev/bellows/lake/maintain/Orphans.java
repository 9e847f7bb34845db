package dev.bellows.lake.maintain;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.bellows.lake.commit.Checkpoint;
import dev.bellows.lake.commit.Checkpoints;
import dev.bellows.lake.commit.DeadLetters;
import dev.bellows.lake.commit.FileNames;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Finds the files in a table's folders that no snapshot holds and no writer will commit. */
final class Orphans {
  /** Why none may be removed. */
  static final class Unsafe extends Exception {
    private static final long serialVersionUID = 1L;

    Unsafe(String reason) {
      super(reason);
    }
  }

  private Orphans() {}

  /**
   * A file of ingest's is an orphan as soon as its round is past; any other, only if it is old.
   *
   * @param owner for a table of dead letters, the table that commits its files, if it is known
   */
  static List<String> of(Table table, @Nullable Table owner, Instant writtenBefore) throws Unsafe {
    if (!(table.io() instanceof SupportsPrefixOperations storage)) {
      throw new Unsafe("its storage cannot list files");
    }
    // Listed first, so that whatever is committed during the listing is in the metadata.
    List<FileInfo> files = new ArrayList<>();
    for (String folder : List.of("/metadata/", "/data/")) {
      try {
        storage
            .listPrefix(LocationUtil.stripTrailingSlash(table.location()) + folder)
            .forEach(files::add);
      } catch (UncheckedIOException e) {
        // A table with no rows has no folder for them.
        if (!(e.getCause() instanceof FileNotFoundException)) {
          throw e;
        }
      }
    }
    // The owner first: the files of all its checkpoints but the last are then in the table.
    Table committer = owner == null ? table : owner;
    committer.refresh();
    Optional<Checkpoint> latest = Checkpoints.latest(Checkpoints.metadata(committer));
    if (owner != null) {
      table.refresh();
    }
    long pastSerial = latest.map(Checkpoint::serial).orElseGet(new DeadLetters(table)::published);
    Set<String> spared = new HashSet<>();
    spared.add(Reachable.name(ReachableFileUtil.versionHintLocation(table)));
    latest.stream()
        .flatMap(checkpoint -> checkpoint.deadLetters().stream())
        .forEach(file -> spared.add(Reachable.name(file.location())));
    Reachable held;
    try {
      held = new Reachable(Checkpoints.metadata(table), table.io());
    } catch (NotFoundException e) {
      throw new Unsafe("snapshots were expired while they were read");
    }
    List<String> orphans = new ArrayList<>();
    for (FileInfo file : files) {
      String name = Reachable.name(file.location());
      if (held.includes(name)
          || spared.contains(name)
          || name.startsWith(".")
          || name.startsWith("_")) {
        continue;
      }
      requireOwn(table, file);
      if (FileNames.serialOf(name)
          .filter(serial -> pastSerial > 0)
          .map(serial -> serial <= pastSerial)
          .orElse(
              file.createdAtMillis() < writtenBefore.toEpochMilli()
                  && (owner != null || !FileNames.holdsDeadLetters(name)))) {
        orphans.add(file.location());
      }
    }
    return orphans;
  }

  /** A table that was renamed or dropped may have left its files where this one now is. */
  private static void requireOwn(Table table, FileInfo file) throws Unsafe {
    if (!file.location().endsWith(".metadata.json")) {
      return;
    }
    try (InputStream bytes = table.io().newInputFile(file.location()).newStream();
        JsonParser json =
            JsonUtil.factory()
                .createParser(
                    file.location().endsWith(".gz.metadata.json")
                        ? new GZIPInputStream(bytes)
                        : bytes)) {
      while (json.nextToken() != null) {
        if (json.hasToken(JsonToken.FIELD_NAME) && json.currentName().equals("table-uuid")) {
          if (!table.uuid().toString().equals(json.nextTextValue())) {
            throw new Unsafe("another table has files in the same folder");
          }
          return;
        }
      }
    } catch (JsonProcessingException | EOFException | NotFoundException e) {
      // Half written, or deleted since it was listed.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
