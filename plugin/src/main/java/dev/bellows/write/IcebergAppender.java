package dev.bellows.write;

import dev.bellows.pages.ParquetOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.shaded.org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** One data file, and what its table's manifest says of it. */
final class IcebergAppender implements FileAppender<InternalRow> {
  private final String location;
  private final ParquetOutput output;
  private final MetricsConfig wanted;
  private final FloatMetrics floats;
  private @Nullable ParquetFile open;
  private @Nullable Metrics metrics;
  private List<Long> splitOffsets = List.of();

  IcebergAppender(OutputFile file, ParquetFile.Format format, Schema schema, MetricsConfig wanted) {
    this.wanted = wanted;
    location = file.location();
    output = new ParquetOutput(file::create);
    floats = new FloatMetrics(schema);
    open = new ParquetFile(output, format);
  }

  String location() {
    return location;
  }

  @Override
  public void add(InternalRow row) {
    Objects.requireNonNull(open).write(row);
    floats.add(row);
  }

  @Override
  public long length() {
    return output.length() + (open == null ? 0 : open.bufferedBytes());
  }

  @Override
  public Metrics metrics() {
    return Objects.requireNonNull(metrics);
  }

  @Override
  public List<Long> splitOffsets() {
    return splitOffsets;
  }

  @Override
  public void close() throws IOException {
    ParquetFile file = open;
    open = null;
    if (file != null) {
      ParquetMetadata footer = inIcebergsClasses(file.finish());
      metrics = ParquetUtil.footerMetrics(footer, floats.results(), wanted);
      splitOffsets = ParquetUtil.getSplitOffsets(footer);
    }
  }

  void abandon() throws IOException {
    ParquetFile file = open;
    open = null;
    if (file != null) {
      file.abandon();
    }
  }

  private static ParquetMetadata inIcebergsClasses(
      org.apache.parquet.hadoop.metadata.ParquetMetadata footer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(
        new org.apache.parquet.format.converter.ParquetMetadataConverter()
            .toParquetMetadata(ParquetFileWriter.CURRENT_VERSION, footer),
        bytes);
    return new ParquetMetadataConverter()
        .fromParquetMetadata(
            org.apache.iceberg.shaded.org.apache.parquet.format.Util.readFileMetaData(
                new ByteArrayInputStream(bytes.toByteArray())));
  }
}
