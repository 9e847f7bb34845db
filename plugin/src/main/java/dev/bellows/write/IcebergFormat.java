package dev.bellows.write;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.pages.IcebergOptions;
import dev.bellows.scan.IcebergColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.connector.write.Write;

/** The Parquet files that an Iceberg table asks for. */
final class IcebergFormat {
  private IcebergFormat() {}

  /**
   * What of a write Bellows could not give.
   *
   * @param further is asked last, and may throw over internals that it does not know
   */
  static Optional<String> obstacle(Write write, Supplier<Optional<String>> further) {
    try {
      IcebergWriteOptions chosen = new IcebergWriteOptions(write);
      chosen.checkVersion();
      IcebergTask.checkVersion();
      if (chosen.isMergeOnRead()) {
        IcebergChangeTask.checkVersion();
      }
      Table table = chosen.table();
      FileFormat format = chosen.format();
      Schema schema = chosen.schema();
      if (format != FileFormat.PARQUET) {
        return Optional.of("Iceberg's " + format + " files");
      }
      if (!(table.encryption() instanceof PlaintextEncryptionManager)) {
        return Optional.of("Iceberg's encrypted files");
      }
      Stream.of(IcebergColumns.schema(schema).fields())
          .forEach(field -> Types.of(field.dataType()));
      stored(schema);
      return obstacle(options(chosen)).or(further);
    } catch (UnsupportedPlanException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return Optional.of("with this version of Iceberg (" + e + ")");
    }
  }

  private static Optional<String> obstacle(IcebergOptions options) {
    try {
      options.check();
    } catch (IllegalArgumentException e) {
      return Optional.of("with the property " + e.getMessage());
    }
    return options.properties().keySet().stream()
        .filter(key -> key.startsWith(IcebergOptions.PREFIX) || key.startsWith("parquet."))
        .filter(key -> !IcebergOptions.isKnown(key))
        .findFirst()
        .map(key -> "with the property " + key);
  }

  static ParquetEncoder newEncoder(IcebergWriteOptions chosen, List<Integer> columns) {
    Schema schema = chosen.schema();
    IcebergOptions options = options(chosen);
    return new ParquetEncoder(
        new ParquetEncoder.Format(
            chosen.rowType(),
            columns,
            stored(schema),
            IcebergOptions.metadata(SchemaParser.toJson(schema)),
            Calendars.PROLEPTIC,
            options.rowGroupBytes(),
            options.countsUncompressed(),
            options.layouts(schema::findColumnName)),
        options.compressor());
  }

  /** Iceberg's runtime has its own copy of Parquet's classes, so the schema crosses as text. */
  private static MessageType stored(Schema schema) {
    return MessageTypeParser.parseMessageType(
        ParquetSchemaUtil.convert(schema, "table").toString());
  }

  private static IcebergOptions options(IcebergWriteOptions chosen) {
    Map<String, String> all = new HashMap<>(chosen.table().properties());
    all.putAll(chosen.writeProperties());
    return new IcebergOptions(all);
  }
}
