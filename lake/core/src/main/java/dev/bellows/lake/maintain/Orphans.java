package dev.bellows.lake.maintain;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.bellows.lake.commit.Checkpoint;
import dev.bellows.lake.commit.Checkpoints;
import dev.bellows.lake.commit.FileNames;
import dev.bellows.lake.table.FileRows;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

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

  /** A file of ingest's is an orphan as soon as its round is past; any other, only if it is old. */
  static List<String> of(Table table, Instant writtenBefore) throws Unsafe {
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
    table.refresh();
    TableMetadata metadata = Checkpoints.metadata(table);
    long pastSerial = Checkpoints.latest(metadata).map(Checkpoint::serial).orElse(-1L);
    Set<String> held = heldNames(table, metadata);
    List<String> orphans = new ArrayList<>();
    for (FileInfo file : files) {
      String name = name(file.location());
      if (held.contains(name)
          || name.startsWith(".")
          || name.startsWith("_")
          || FileNames.holdsDeadLetters(name)) {
        continue;
      }
      requireOwn(table, file);
      if (FileNames.serialOf(name)
          .filter(serial -> pastSerial >= 0)
          .map(serial -> serial <= pastSerial)
          .orElse(file.createdAtMillis() < writtenBefore.toEpochMilli())) {
        orphans.add(file.location());
      }
    }
    return orphans;
  }

  /** Names and not paths, which the same file may have several of. */
  private static Set<String> heldNames(Table table, TableMetadata metadata) throws Unsafe {
    Set<String> held = new HashSet<>();
    held.add(name(ReachableFileUtil.versionHintLocation(table)));
    held.add(name(metadata.metadataFileLocation()));
    metadata.previousFiles().forEach(file -> held.add(name(file.file())));
    metadata.statisticsFiles().forEach(file -> held.add(name(file.path())));
    metadata.partitionStatisticsFiles().forEach(file -> held.add(name(file.path())));
    try {
      for (Snapshot snapshot : metadata.snapshots()) {
        Stream.ofNullable(snapshot.manifestListLocation()).forEach(list -> held.add(name(list)));
        for (ManifestFile manifest : snapshot.allManifests(table.io())) {
          if (!held.add(name(manifest.path()))) {
            continue;
          }
          if (manifest.content() == ManifestContent.DATA) {
            FileRows.forEach(
                ManifestFiles.readPaths(manifest, table.io(), metadata.specsById()),
                path -> held.add(name(path)));
          } else {
            FileRows.forEach(
                ManifestFiles.readDeleteManifest(manifest, table.io(), metadata.specsById()),
                file -> held.add(name(file.location())));
          }
        }
      }
    } catch (NotFoundException e) {
      throw new Unsafe("snapshots were expired while they were read");
    }
    return held;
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

  private static String name(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
