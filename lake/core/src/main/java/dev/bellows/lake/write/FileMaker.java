package dev.bellows.lake.write;

import dev.bellows.pages.PageLayout;
import dev.bellows.pages.ParquetOutput;
import dev.bellows.pages.RowGroup;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetCodecFactory;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/**
 * Writes files of one row group each, with the codec, page sizes and metrics that the table asks
 * for.
 */
@SuppressWarnings("deprecation") // CodecFactory names a deprecated type as the one that it returns.
final class FileMaker implements AutoCloseable {
  private static final int LONGEST_FOLDERS = 250;

  private final Table table;
  private final String namePrefix;
  private final MessageType stored;
  private final PageLayout layout;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final MetricsConfig metrics;

  FileMaker(Table table, String namePrefix) {
    this.table = table;
    this.namePrefix = namePrefix;
    Map<String, String> properties = table.properties();
    stored = ParquetSchemaUtil.convert(table.schema(), "table");
    layout =
        new PageLayout(
            PropertyUtil.propertyAsInt(
                properties,
                TableProperties.PARQUET_PAGE_SIZE_BYTES,
                TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT),
            PropertyUtil.propertyAsInt(
                properties,
                TableProperties.PARQUET_PAGE_ROW_LIMIT,
                TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT),
            PropertyUtil.propertyAsInt(
                properties,
                TableProperties.PARQUET_DICT_SIZE_BYTES,
                TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT));
    Configuration settings = new Configuration(false);
    Optional.ofNullable(properties.get(TableProperties.PARQUET_COMPRESSION_LEVEL))
        .ifPresent(level -> settings.set("parquet.compression.codec.zstd.level", level));
    codecs = new ParquetCodecFactory(settings, layout.pageBytes());
    codec =
        CompressionCodecName.fromConf(
            properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd"));
    metrics = MetricsConfig.forTable(table);
  }

  RowGroup newGroup() {
    return new RowGroup(stored, codecs, codec, layout);
  }

  DataFile write(RowGroup group, long rows, StructLike partition) throws IOException {
    PartitionSpec spec = table.spec();
    String name = namePrefix + UUID.randomUUID() + ".parquet";
    // A file system refuses a long name, and readers take the partition from the manifest.
    String location =
        spec.isPartitioned() && spec.partitionToPath(partition).length() <= LONGEST_FOLDERS
            ? table.locationProvider().newDataLocation(spec, partition, name)
            : table.locationProvider().newDataLocation(name);
    ParquetOutput output = new ParquetOutput(table.io().newOutputFile(location)::create);
    try (ParquetFileWriter file =
        new ParquetFileWriter(
            output,
            stored,
            ParquetFileWriter.Mode.CREATE,
            Long.MAX_VALUE,
            0,
            null,
            ParquetProperties.builder().build())) {
      file.start();
      group.writeTo(file, rows);
      file.end(Map.of("iceberg.schema", SchemaParser.toJson(table.schema())));
      DataFiles.Builder facts =
          DataFiles.builder(spec)
              .withPath(location)
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(output.length())
              .withMetrics(ParquetUtil.footerMetrics(file.getFooter(), Stream.empty(), metrics))
              .withSplitOffsets(ParquetUtil.getSplitOffsets(file.getFooter()));
      return (spec.isPartitioned() ? facts.withPartition(partition) : facts).build();
    }
  }

  @Override
  public void close() {
    codecs.release();
  }
}
