package dev.bellows.lake.commit;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Commits only on top of metadata that passes a check. The catalog refuses a commit whose base is
 * no longer current, so check and commit are one step.
 */
public final class GuardedOperations implements TableOperations {
  private final TableOperations table;
  private final Predicate<TableMetadata> check;
  private final Function<Snapshot, Map<String, String>> properties;

  /** The check failed, and nothing was committed. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refused() {
      super("another commit changed what the table holds of its topics");
    }
  }

  private GuardedOperations(
      TableOperations table,
      Predicate<TableMetadata> check,
      Function<Snapshot, Map<String, String>> properties) {
    this.table = table;
    this.check = check;
    this.properties = properties;
  }

  /** A view of the table on which Iceberg never deletes the files of a commit that was applied. */
  public static Table on(Table table) {
    return on(table, base -> true, snapshot -> Map.of());
  }

  /** A view of the table on which each new snapshot also sets these properties. */
  static Table on(
      Table table,
      Predicate<TableMetadata> check,
      Function<Snapshot, Map<String, String>> properties) {
    return new BaseTable(
        new GuardedOperations(((HasTableOperations) table).operations(), check, properties),
        table.name());
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (!check.test(base)) {
      throw new Refused();
    }
    Snapshot snapshot = next.currentSnapshot();
    try {
      table.commit(
          base, TableMetadata.buildFrom(next).setProperties(properties.apply(snapshot)).build());
    } catch (CommitFailedException conflict) {
      // A client that sent its request twice is told of a conflict with itself.
      if (!isCommitted(snapshot)) {
        throw conflict;
      }
    } catch (RuntimeException e) {
      // It may have been applied, and only this exception keeps Iceberg from deleting its files.
      throw new CommitStateUnknownException(e);
    }
  }

  private boolean isCommitted(Snapshot snapshot) {
    try {
      return table.refresh().snapshot(snapshot.snapshotId()) != null;
    } catch (RuntimeException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  @Override
  public EncryptionManager encryption() {
    return table.encryption();
  }

  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public FileIO io() {
    return table.io();
  }

  @Override
  public String metadataFileLocation(String name) {
    return table.metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return table.locationProvider();
  }
}
