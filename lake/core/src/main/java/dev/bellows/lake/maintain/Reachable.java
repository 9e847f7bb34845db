package dev.bellows.lake.maintain;

import dev.bellows.lake.table.FileRows;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The files that a table's metadata leads to, from the snapshots of every branch and tag and from
 * those of none. Maintenance deletes no file but by this test.
 */
final class Reachable {
  /** Names and not paths, which the same file may have several of. */
  private final Set<String> names = new HashSet<>();

  private final Set<String> manifests = new HashSet<>();
  private final FileIO io;

  /** Throws Iceberg's NotFoundException if a snapshot is expired meanwhile. */
  Reachable(TableMetadata table, FileIO io) {
    this.io = io;
    Consumer<String> hold = location -> names.add(name(location));
    hold.accept(table.metadataFileLocation());
    table.previousFiles().forEach(file -> hold.accept(file.file()));
    walk(table, snapshot -> true, hold);
  }

  boolean includes(String location) {
    return names.contains(name(location));
  }

  /** The files that only the snapshots of earlier metadata lead to. */
  Set<String> onlyIn(TableMetadata earlier, Predicate<Snapshot> snapshots) {
    Set<String> files = new HashSet<>();
    walk(earlier, snapshots, files::add);
    files.removeIf(this::includes);
    return files;
  }

  static String name(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Each manifest is read once. */
  private void walk(TableMetadata table, Predicate<Snapshot> snapshots, Consumer<String> visitor) {
    table.statisticsFiles().forEach(file -> visitor.accept(file.path()));
    table.partitionStatisticsFiles().forEach(file -> visitor.accept(file.path()));
    for (Snapshot snapshot : table.snapshots().stream().filter(snapshots).toList()) {
      Stream.ofNullable(snapshot.manifestListLocation()).forEach(visitor);
      for (ManifestFile manifest : snapshot.allManifests(io)) {
        if (!manifests.add(manifest.path())) {
          continue;
        }
        visitor.accept(manifest.path());
        if (manifest.content() == ManifestContent.DATA) {
          FileRows.forEach(ManifestFiles.readPaths(manifest, io, table.specsById()), visitor);
        } else {
          FileRows.forEach(
              ManifestFiles.readDeleteManifest(manifest, io, table.specsById()),
              file -> visitor.accept(file.location()));
        }
      }
    }
  }
}
