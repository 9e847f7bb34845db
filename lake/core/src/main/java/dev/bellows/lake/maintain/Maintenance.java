package dev.bellows.lake.maintain;

import dev.bellows.lake.commit.GuardedOperations;
import dev.bellows.lake.pipeline.Destination;
import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.table.Catalogs;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.Periods;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.PropertyUtil;

/** One pass over one table. It reports each step that changes, or would change, anything. */
public final class Maintenance {
  /** Iceberg merges manifests by itself at 100, which is many for a reader. */
  private static final int MANY_SMALL_MANIFESTS = 10;

  public enum Mode {
    APPLY,
    DRY_RUN
  }

  private final Table table;
  private final Policy policy;
  private final Mode mode;
  private final Consumer<String> report;
  private final Instant now = Instant.now();

  public Maintenance(Table table, Policy policy, Mode mode, Consumer<String> report) {
    this.table = table;
    this.policy = policy;
    this.mode = mode;
    this.report = report;
  }

  public static void ofPipeline(
      Pipeline pipeline, Policy policy, Mode mode, Consumer<String> report) {
    Destination tables = pipeline.destination();
    Catalogs.use(
        tables.catalog(),
        catalog -> {
          runAll(
              List.of(
                  new Maintenance(Catalogs.load(catalog, tables.table()), policy, mode, report)
                      ::run,
                  new Maintenance(
                          Catalogs.load(catalog, tables.deadLetters()),
                          policy.forDeadLetters(),
                          mode,
                          report)
                      ::run));
        });
  }

  public void run() {
    List<Runnable> steps =
        new ArrayList<>(List.of(this::dropOldPartitions, this::compact, this::rewriteManifests));
    // Without this, the table's files may be another table's too.
    if (PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      steps.addAll(List.of(this::expireSnapshots, this::removeOrphans));
    }
    runAll(steps);
  }

  /** Throws the first failure only at the end, so that one which lasts holds up nothing else. */
  private static void runAll(List<Runnable> steps) {
    RuntimeException first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
        if (Thread.currentThread().isInterrupted()) {
          break;
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private void dropOldPartitions() {
    Duration age = policy.dataAge();
    if (age == null) {
      return;
    }
    List<DataFile> old =
        FileRows.files(table).stream()
            .filter(file -> Periods.endsBefore(file.spec(), file.partition(), now.minus(age)))
            .map(FileScanTask::file)
            .toList();
    step(
        old.size(),
        "drop",
        "files of partitions past their retention",
        () -> {
          DeleteFiles delete = GuardedOperations.on(table).newDelete();
          old.forEach(delete::deleteFile);
          delete.commit();
        });
  }

  private void compact() {
    if (policy.compaction() == Policy.Compaction.NONE || table.currentSnapshot() == null) {
      return;
    }
    Compactor compactor = new Compactor(table, policy);
    runAll(
        compactor.groups(now).stream()
            .<Runnable>map(group -> () -> compact(compactor, group))
            .toList());
  }

  private void compact(Compactor compactor, List<FileScanTask> group) {
    String partition = group.get(0).spec().partitionToPath(group.get(0).partition());
    try {
      step(
          group.size(),
          compactor.verb(),
          partition.isEmpty() ? "files" : "files of " + partition,
          () -> compactor.rewrite(group));
    } catch (ValidationException | CommitFailedException conflict) {
      report.accept(
          "%s: left %d files for the next pass, since another writer changed them"
              .formatted(table.name(), group.size()));
    }
  }

  private void rewriteManifests() {
    Snapshot current = table.currentSnapshot();
    long target =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    Predicate<ManifestFile> isSmall = manifest -> manifest.length() < target / 2;
    long small =
        current == null ? 0 : current.dataManifests(table.io()).stream().filter(isSmall).count();
    step(
        small < MANY_SMALL_MANIFESTS ? 0 : small,
        "merge",
        "manifests",
        () ->
            GuardedOperations.on(table)
                .rewriteManifests()
                .rewriteIf(isSmall)
                .clusterBy(DataFile::specId)
                .commit());
  }

  private void expireSnapshots() {
    Supplier<ExpireSnapshots> expiry =
        () ->
            policy.snapshotAge() == null
                ? table.expireSnapshots()
                : table
                    .expireSnapshots()
                    .expireOlderThan(now.minus(policy.snapshotAge()).toEpochMilli());
    step(expiry.get().apply().size(), "expire", "snapshots", () -> expiry.get().commit());
  }

  private void removeOrphans() {
    try {
      List<String> orphans = Orphans.of(table, now.minus(policy.orphanAge()));
      step(orphans.size(), "remove", "orphan files", () -> orphans.forEach(table.io()::deleteFile));
    } catch (Orphans.Unsafe e) {
      report.accept(table.name() + ": left any orphan files, since " + e.getMessage());
    }
  }

  private static String past(String verb) {
    return verb.equals("drop") ? "dropped" : verb.replaceFirst("e?$", "ed");
  }

  private void step(long count, String verb, String things, Runnable change) {
    if (count > 0) {
      if (mode == Mode.APPLY) {
        change.run();
      }
      report.accept(
          "%s: %s %d %s"
              .formatted(
                  table.name(), mode == Mode.APPLY ? past(verb) : "would " + verb, count, things));
    }
  }
}
