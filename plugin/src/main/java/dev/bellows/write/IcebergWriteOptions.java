package dev.bellows.write;

import static dev.bellows.interop.IcebergInternals.field;

import dev.bellows.interop.IcebergClasses;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.types.StructType;

/**
 * What Iceberg chose for the data files of a write. A merge-on-read change, which Spark calls a
 * delta write, keeps the same options in other fields.
 *
 * @param owner Iceberg's write on the driver, or its factory of writers in a task
 */
record IcebergWriteOptions(Object owner) {
  /** A version of Iceberg whose writers take anything else may write what Bellows does not. */
  private static final Map<String, Set<String>> KNOWN =
      Map.of(
          "SparkWrite$WriterFactory",
          Set.of(
              "tableBroadcast",
              "format",
              "outputSpecId",
              "targetFileSize",
              "writeSchema",
              "dsSchema",
              "useFanoutWriter",
              "queryId",
              "writeProperties",
              "sortOrderId"),
          "SparkPositionDeltaWrite$PositionDeltaWriteFactory",
          Set.of(
              "tableBroadcast",
              "rewritableDeletesBroadcast",
              "command",
              "context",
              "writeProperties",
              "sortOrderId"),
          "SparkPositionDeltaWrite$Context",
          Set.of(
              "dataSchema",
              "dataSparkType",
              "dataFileFormat",
              "targetDataFileSize",
              "deleteSparkType",
              "metadataSparkType",
              "deleteFileFormat",
              "targetDeleteFileSize",
              "deleteGranularity",
              "queryId",
              "useFanoutWriter",
              "inputOrdered"));

  /** Throws if this Iceberg's options are not the known ones. */
  void checkVersion() throws ReflectiveOperationException {
    for (Map.Entry<String, Set<String>> known : KNOWN.entrySet()) {
      if (known.getKey().startsWith("SparkPositionDeltaWrite") == isMergeOnRead()
          && !Stream.of(Class.forName(IcebergClasses.PACKAGE + known.getKey()).getDeclaredFields())
              .map(Field::getName)
              .collect(Collectors.toSet())
              .equals(known.getValue())) {
        throw new NoSuchFieldException("its writers have other options");
      }
    }
  }

  boolean isMergeOnRead() {
    return owner instanceof DeltaWrite || owner instanceof DeltaWriterFactory;
  }

  Table table() {
    if (owner instanceof DataWriterFactory) {
      Broadcast<Table> broadcast = field(owner, "tableBroadcast");
      return broadcast.value();
    }
    return field(owner, "table");
  }

  FileFormat format() {
    return (FileFormat) option("format", "dataFileFormat");
  }

  Schema schema() {
    return (Schema) option("writeSchema", "dataSchema");
  }

  /** With the columns of row lineage, where files store them. */
  StructType rowType() {
    return (StructType) option("dsSchema", "dataSparkType");
  }

  Map<String, String> writeProperties() {
    return field(owner, "writeProperties");
  }

  int specId() {
    return isMergeOnRead() ? table().spec().specId() : (Integer) field(owner, "outputSpecId");
  }

  int sortOrderId() {
    return (Integer) field(owner, "sortOrderId");
  }

  long targetFileSize() {
    return (Long) option("targetFileSize", "targetDataFileSize");
  }

  boolean usesFanout() {
    return (Boolean) option("useFanoutWriter", "useFanoutWriter");
  }

  /** Part of each file's name. That of a plain write ends with its epoch. */
  String operationId() {
    return option("queryId", "queryId") + (isMergeOnRead() ? "" : "-0");
  }

  private Object option(String name, String nameInContext) {
    return isMergeOnRead() ? field(field(owner, "context"), nameInContext) : field(owner, name);
  }
}
