package dev.bellows.write;

import com.google.common.io.Closer;
import dev.bellows.interop.IcebergClasses;
import dev.bellows.interop.IcebergInternals;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.io.WriteResult;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;

/**
 * One task of a merge-on-read change, which takes projections of {@link CursorRow}s. New rows go to
 * Bellows' encoder, and deletes to Iceberg's own writer.
 */
final class IcebergChangeTask implements DeltaWriter<InternalRow> {
  /**
   * @param columns the place in a batch of each column that a file stores
   * @param rowId a deleted row's file and position
   * @param metadata its partition
   */
  @SuppressWarnings("serial") // The list is the JDK's, which serializes.
  record Factory(DeltaWriterFactory icebergs, List<Integer> columns, Part rowId, Part metadata)
      implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partition, long task) {
      return new IcebergChangeTask(this, partition, task);
    }
  }

  /** Some columns of a batch. */
  @SuppressWarnings("serial") // As above.
  record Part(List<Integer> places, StructType schema) implements Serializable {
    Part(ProjectingInternalRow projection) {
      this(IcebergRows.places(projection), projection.schema());
    }

    KeyRows rows() {
      return new KeyRows(places, place -> schema.fields()[places.indexOf(place)].dataType());
    }
  }

  private final IcebergTask inserts;
  private final DeltaWriter<InternalRow> deletes;
  private final KeyRows rowIds;
  private final KeyRows partitions;

  private IcebergChangeTask(Factory factory, int partition, long task) {
    inserts = new IcebergTask(factory.icebergs(), factory.columns(), partition, task);
    deletes = factory.icebergs().createWriter(partition, task);
    rowIds = factory.rowId().rows();
    partitions = factory.metadata().rows();
  }

  @Override
  public void delete(InternalRow metadata, InternalRow id) throws IOException {
    BatchCursor at = CursorRow.behind(id).cursor();
    partitions.moveTo(at.batch(), at.position());
    rowIds.moveTo(at.batch(), at.position());
    deletes.delete(partitions.row(), rowIds.row());
    at.passOver();
  }

  @Override
  public void update(InternalRow metadata, InternalRow id, InternalRow row) {
    throw new UnsupportedOperationException("Iceberg asks for a delete and an insert instead");
  }

  /** It also gets the rows that are inserted again, whose lineage is in the batch. */
  @Override
  public void insert(InternalRow row) {
    inserts.write(CursorRow.behind(row));
  }

  @Override
  public WriterCommitMessage commit() throws IOException {
    List<DataFile> written = inserts.finish();
    return message(deletesOf(deletes.commit()).addDataFiles(written).build());
  }

  @Override
  public void abort() throws IOException {
    try (Closer closer = Closer.create()) {
      closer.register(deletes::abort);
      closer.register(inserts::abort);
    }
  }

  @Override
  public void close() throws IOException {
    deletes.close();
  }

  /** Throws if this Iceberg's internals are not the known ones. */
  static void checkVersion() {
    deletesOf(message(WriteResult.builder().build()));
  }

  private static WriteResult.Builder deletesOf(WriterCommitMessage message) {
    return WriteResult.builder()
        .addDeleteFiles((DeleteFile[]) IcebergInternals.get(message, "deleteFiles"))
        .addRewrittenDeleteFiles(
            (DeleteFile[]) IcebergInternals.get(message, "rewrittenDeleteFiles"))
        .addReferencedDataFiles(
            (CharSequence[]) IcebergInternals.get(message, "referencedDataFiles"));
  }

  private static WriterCommitMessage message(WriteResult written) {
    return DynConstructors.builder()
        .loader(IcebergChangeTask.class.getClassLoader())
        .hiddenImpl(
            IcebergClasses.PACKAGE + "SparkPositionDeltaWrite$DeltaTaskCommit", WriteResult.class)
        .<WriterCommitMessage>build()
        .newInstance(written);
  }
}
