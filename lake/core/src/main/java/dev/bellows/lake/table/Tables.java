package dev.bellows.lake.table;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.decode.Shapes;
import dev.bellows.lake.pipeline.Destination;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a pipeline's tables, or makes those that exist ready for it. */
public final class Tables {
  public static final Types.NestedField VALUE = Shapes.field("value", Types.BinaryType.get());
  public static final Types.NestedField REASON = Shapes.field("reason", Types.StringType.get());

  /** On a table of dead letters: the UUID of the table whose they are. */
  public static final String OWNER = "bellows.ingest.dead-letters-of";

  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);

  /** Commits come often: old metadata files would pile up, and maintenance meets many conflicts. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.COMMIT_NUM_RETRIES, "20",
          TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "20",
          TableProperties.COMMIT_MAX_RETRY_WAIT_MS, "2000");

  private Tables() {}

  public static Table forRows(Catalog catalog, Destination destination) {
    Table table =
        loadOrCreate(
            catalog,
            destination.table(),
            destination.columns(),
            builder ->
                builder
                    .withPartitionSpec(destination.partitioning())
                    .withSortOrder(destination.order())
                    .withProperties(destination.properties()));
    try {
      if (TableUtil.formatVersion(table) < 2
          || table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
        throw new IllegalArgumentException(
            "ingest needs format-version 2 or later, and no encryption by Iceberg");
      }
      Shapes.requireSupported(table.schema().asStruct());
      extend(table, destination.columns().asStruct());
    } catch (IllegalArgumentException e) {
      throw new IngestException(destination.table() + ": " + e.getMessage(), e);
    }
    if (TypeUtil.find(table.schema(), Types.UUIDType.class::isInstance) != null) {
      LOG.warn(
          "Iceberg's Java readers can miss rows when they filter on a uuid column. Use string for one that queries filter on.");
    }
    if (!terms(table.spec()).equals(terms(destination.partitioning()))) {
      LOG.warn("{} exists, and stays partitioned by {}.", destination.table(), terms(table.spec()));
    }
    return table;
  }

  public static Table forDeadLetters(
      Catalog catalog, Destination destination, Table rows, Map<String, String> ifNew) {
    Schema columns =
        Shapes.schema(Shapes.union(KafkaColumns.TYPE, Types.StructType.of(REASON, VALUE)));
    String owner = rows.uuid().toString();
    Table table =
        loadOrCreate(
            catalog,
            destination.deadLetters(),
            columns,
            builder -> builder.withProperties(ifNew).withProperty(OWNER, owner));
    if (!owner.equals(table.properties().get(OWNER)) || table.spec().isPartitioned()) {
      throw new IngestException(
          "%s was not made for the dead letters of %s. Drop it, or name another under dead-letters."
              .formatted(destination.deadLetters(), destination.table()));
    }
    return table;
  }

  /** By the count in its snapshot, which includes rows that delete files hide. */
  public static long rows(Table table) {
    Snapshot current = table.currentSnapshot();
    return current == null
        ? 0
        : PropertyUtil.propertyAsLong(current.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
  }

  /** Adds the fields that the table lacks, and widens those that are narrower there. */
  public static void extend(Table table, Types.StructType wanted) {
    Types.StructType stored = table.schema().asStruct();
    Types.StructType both = Shapes.union(stored, wanted);
    if (!both.equals(stored)) {
      table.updateSchema().unionByNameWith(Shapes.schema(both)).commit();
    }
  }

  private static Table loadOrCreate(
      Catalog catalog, String name, Schema columns, UnaryOperator<Catalog.TableBuilder> details) {
    TableIdentifier identifier = TableIdentifier.parse(name);
    try {
      return catalog.loadTable(identifier);
    } catch (NoSuchTableException absent) {
      if (catalog instanceof SupportsNamespaces namespaces
          && !namespaces.namespaceExists(identifier.namespace())) {
        namespaces.createNamespace(identifier.namespace());
      }
      return details
          .apply(catalog.buildTable(identifier, columns).withProperties(PROPERTIES))
          .create();
    }
  }

  private static List<String> terms(PartitionSpec spec) {
    return spec.fields().stream()
        .map(
            field -> field.transform() + "(" + spec.schema().findColumnName(field.sourceId()) + ")")
        .toList();
  }
}
