package dev.bellows.write;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The data files of one task. */
final class IcebergFiles implements FileWriterFactory<InternalRow> {
  private final Table table;
  private final @Nullable SortOrder order;
  private final ParquetEncoder encoder;
  private final MetricsConfig metrics;
  private final List<IcebergAppender> all = new ArrayList<>();

  IcebergFiles(Table table, @Nullable SortOrder order, ParquetEncoder encoder) {
    this.table = table;
    this.order = order;
    this.encoder = encoder;
    metrics = MetricsConfig.forTable(table);
  }

  @Override
  public DataWriter<InternalRow> newDataWriter(
      EncryptedOutputFile plain, PartitionSpec spec, StructLike partition) {
    OutputFile file = plain.encryptingOutputFile();
    IcebergAppender appender = new IcebergAppender(file, encoder, metrics);
    all.add(appender);
    return new DataWriter<>(
        appender, FileFormat.PARQUET, file.location(), spec, partition, plain.keyMetadata(), order);
  }

  @Override
  public EqualityDeleteWriter<InternalRow> newEqualityDeleteWriter(
      EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
    throw new UnsupportedOperationException("deletes go to Iceberg's own writer");
  }

  @Override
  public PositionDeleteWriter<InternalRow> newPositionDeleteWriter(
      EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
    throw new UnsupportedOperationException("deletes go to Iceberg's own writer");
  }

  /** Tries every file, though one fails. */
  void deleteAll() throws IOException {
    try (Closer closer = Closer.create()) {
      for (IcebergAppender file : all) {
        closer.register(() -> table.io().deleteFile(file.location()));
        closer.register(file::abandon);
      }
    }
  }
}
