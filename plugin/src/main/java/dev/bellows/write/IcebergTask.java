package dev.bellows.write;

import dev.bellows.interop.IcebergClasses;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.io.ClusteredDataWriter;
import org.apache.iceberg.io.DataWriteResult;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PartitioningWriter;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * One task of a write, which takes {@link CursorRow}s. Iceberg's classes deal them to files by
 * partition and by size, and see only the columns that the table is partitioned by.
 */
final class IcebergTask implements DataWriter<InternalRow> {
  private static final String ROW_VIEW = IcebergClasses.PACKAGE + "InternalRowWrapper";

  /**
   * Takes its options from Iceberg's own factory.
   *
   * @param columns the place in a batch of each column that a file stores
   */
  @SuppressWarnings("serial") // The list is the JDK's, which serializes.
  record Factory(DataWriterFactory icebergs, List<Integer> columns) implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task) {
      return new IcebergTask(icebergs, columns, partition, task);
    }
  }

  private final PartitionSpec spec;
  private final boolean isPartitioned;
  private final KeyRows keys;
  private final PartitionKey key;
  private final DynMethods.BoundMethod view;
  private final IcebergFiles files;
  private final PartitioningWriter<InternalRow, DataWriteResult> writer;

  IcebergTask(DataWriterFactory icebergs, List<Integer> columns, int partition, long task) {
    IcebergWriteOptions options = new IcebergWriteOptions(icebergs);
    Table table = options.table();
    Schema schema = options.schema();
    ParquetEncoder encoder = IcebergFormat.newEncoder(options, columns);

    spec = Objects.requireNonNull(table.specs().get(options.specId()));
    isPartitioned = spec.isPartitioned();
    List<Integer> sources = partitionSources(spec, schema);
    StructField[] fields = encoder.format().rowType().fields();
    Schema keySchema = new Schema(sources.stream().map(schema.columns()::get).toList());
    keys =
        new KeyRows(
            sources.stream().map(columns::get).toList(),
            place -> fields[columns.indexOf(place)].dataType());
    key = new PartitionKey(spec, keySchema);
    view =
        viewOfRows(
            new StructType(sources.stream().map(i -> fields[i]).toArray(StructField[]::new)),
            keySchema);
    files = new IcebergFiles(table, table.sortOrders().get(options.sortOrderId()), encoder);
    OutputFileFactory names =
        OutputFileFactory.builderFor(table, partition, task)
            .format(FileFormat.PARQUET)
            .operationId(options.operationId())
            .build();
    long fileSize = options.targetFileSize();
    writer =
        options.usesFanout() && isPartitioned
            ? new FanoutDataWriter<>(files, names, table.io(), fileSize)
            : new ClusteredDataWriter<>(files, names, table.io(), fileSize);
  }

  /** Throws if this Iceberg's internals are not the known ones. */
  static void checkVersion() {
    viewOfRows(new StructType(), new Schema());
    message(List.of());
  }

  @Override
  public void write(InternalRow row) {
    BatchCursor at = ((CursorRow) row).cursor();
    if (isPartitioned && keys.moveTo(at.batch(), at.position())) {
      key.partition(view.<StructLike>invoke(keys.row()));
    }
    writer.write(row, spec, isPartitioned ? key : null);
  }

  List<DataFile> finish() throws IOException {
    writer.close();
    return writer.result().dataFiles();
  }

  @Override
  public WriterCommitMessage commit() throws IOException {
    List<DataFile> written = finish();
    OutputMetrics output = TaskContext.get().taskMetrics().outputMetrics();
    output.setBytesWritten(written.stream().mapToLong(DataFile::fileSizeInBytes).sum());
    output.setRecordsWritten(written.stream().mapToLong(DataFile::recordCount).sum());
    return message(written);
  }

  @Override
  public void abort() throws IOException {
    files.deleteAll();
  }

  @Override
  public void close() {}

  /** The places of the top-level columns that hold what the table is partitioned by. */
  private static List<Integer> partitionSources(PartitionSpec spec, Schema schema) {
    Set<Integer> ids =
        spec.fields().stream().map(PartitionField::sourceId).collect(Collectors.toSet());
    Schema sources = TypeUtil.select(schema, ids);
    return IntStream.range(0, schema.columns().size())
        .filter(i -> sources.findField(schema.columns().get(i).fieldId()) != null)
        .boxed()
        .toList();
  }

  private static DynMethods.BoundMethod viewOfRows(StructType rowType, Schema schema) {
    Object view =
        DynConstructors.builder()
            .loader(IcebergTask.class.getClassLoader())
            .hiddenImpl(ROW_VIEW, StructType.class, Types.StructType.class)
            .build()
            .newInstance(rowType, schema.asStruct());
    return DynMethods.builder("wrap").hiddenImpl(view.getClass(), InternalRow.class).build(view);
  }

  private static WriterCommitMessage message(List<DataFile> written) {
    return DynConstructors.builder()
        .loader(IcebergTask.class.getClassLoader())
        .hiddenImpl(IcebergClasses.PACKAGE + "SparkWrite$TaskCommit", DataFile[].class)
        .<WriterCommitMessage>build()
        .newInstance((Object) written.toArray(DataFile[]::new));
  }
}
