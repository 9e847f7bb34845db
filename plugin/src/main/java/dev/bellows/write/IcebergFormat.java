package dev.bellows.write;

import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.util.PropertyUtil.propertyAsInt;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.IcebergInternals;
import dev.bellows.pages.PageLayout;
import dev.bellows.scan.IcebergColumns;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.types.StructType;

/** The Parquet files that an Iceberg table asks for. */
final class IcebergFormat {
  private static final Set<String> HONOURED =
      Set.of(
          PARQUET_COMPRESSION,
          PARQUET_ROW_GROUP_SIZE_BYTES,
          PARQUET_PAGE_SIZE_BYTES,
          PARQUET_PAGE_ROW_LIMIT,
          PARQUET_DICT_SIZE_BYTES);

  private IcebergFormat() {}

  /** What of a write Bellows could not give. */
  static Optional<String> obstacle(Write write) {
    try {
      IcebergTask.checkVersion();
      Table table = IcebergInternals.field(write, "table");
      FileFormat format = IcebergInternals.field(write, "format");
      Schema schema = IcebergInternals.field(write, "writeSchema");
      if (format != FileFormat.PARQUET) {
        return Optional.of("Iceberg's " + format + " files");
      }
      if (!(table.encryption() instanceof PlaintextEncryptionManager)) {
        return Optional.of("Iceberg's encrypted files");
      }
      IcebergColumns.schema(schema);
      stored(schema);
      return properties(table, write).keySet().stream()
          .filter(key -> key.startsWith("write.parquet.") || key.startsWith("parquet."))
          .filter(key -> !HONOURED.contains(key) && !key.contains("variant"))
          .findFirst()
          .map(key -> "with the property " + key);
    } catch (UnsupportedPlanException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return Optional.of("with this version of Iceberg (" + e + ")");
    }
  }

  /** The caller releases its codecs. */
  static ParquetFile.Format of(Table table, Object writerFactory) {
    Schema schema = IcebergInternals.field(writerFactory, "writeSchema");
    StructType rowType = IcebergInternals.field(writerFactory, "dsSchema");
    Map<String, String> all = properties(table, writerFactory);
    PageLayout pages =
        new PageLayout(
            propertyAsInt(all, PARQUET_PAGE_SIZE_BYTES, PARQUET_PAGE_SIZE_BYTES_DEFAULT),
            propertyAsInt(all, PARQUET_PAGE_ROW_LIMIT, PARQUET_PAGE_ROW_LIMIT_DEFAULT),
            propertyAsInt(all, PARQUET_DICT_SIZE_BYTES, PARQUET_DICT_SIZE_BYTES_DEFAULT));
    return new ParquetFile.Format(
        rowType,
        stored(schema),
        Map.of("iceberg.schema", SchemaParser.toJson(schema)),
        Calendars.PROLEPTIC,
        new FileLayout(
            propertyAsInt(all, PARQUET_ROW_GROUP_SIZE_BYTES, PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT),
            pages),
        new CodecFactory(new Configuration(false), pages.pageBytes()),
        CompressionCodecName.fromConf(all.get(PARQUET_COMPRESSION)));
  }

  /** Iceberg's runtime has its own copy of Parquet's classes, so the schema crosses as text. */
  private static MessageType stored(Schema schema) {
    return MessageTypeParser.parseMessageType(
        ParquetSchemaUtil.convert(schema, "table").toString());
  }

  private static Map<String, String> properties(Table table, Object write) {
    Map<String, String> all = new HashMap<>(table.properties());
    all.putAll(IcebergInternals.<Map<String, String>>field(write, "writeProperties"));
    return all;
  }
}
