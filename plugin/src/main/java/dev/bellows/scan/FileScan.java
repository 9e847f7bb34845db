package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.jspecify.annotations.Nullable;

/** A scan of one of Spark's own file tables. */
final class FileScan implements TableScan {
  private final FileSourceScanExec scan;
  private @Nullable FileRead read;

  FileScan(FileSourceScanExec scan) {
    this.scan = scan;
  }

  @Override
  public void check() {
    // Subclasses such as Delta's change what a file's rows mean.
    refuseIf(
        scan.relation().fileFormat().getClass() != ParquetFileFormat.class,
        "the file format " + scan.relation().fileFormat());
    if (isRemote()) {
      LocalCopies.checkAllowed();
    }
    refuseIf(
        Scala.list(scan.output()).stream()
            .anyMatch(column -> FileSourceMetadataAttribute.isValid(column.metadata())),
        "the _metadata column");
    refuseIf(
        ResolveDefaultColumns.hasExistenceDefaultValues(scan.requiredSchema()),
        "a column with a default value");
    refuseIf(scan.conf().isParquetINT96TimestampConversion(), "time zone conversion of INT96");
  }

  @Override
  public long bytes() {
    return scan.relation().sizeInBytes();
  }

  @Override
  public long bytesToCopy() {
    return isRemote()
        ? LocalCopies.estimate(bytes(), scan.requiredSchema(), scan.relation().dataSchema())
        : 0;
  }

  @Override
  public boolean hasFilters() {
    return scan.dataFilters().nonEmpty();
  }

  @Override
  public boolean isSameAs(TableScan other) {
    return other instanceof FileScan files
        // Spark takes two listings of a folder for equal, though one may be older.
        && scan.relation().location() == files.scan.relation().location()
        && scan.sameResult(files.scan);
  }

  @Override
  public RDD<InternalRow> tasks() {
    return scan.inputRDD();
  }

  @Override
  public Slices slices(Partition task) {
    return slicesOf(
        Arrays.stream(((FilePartition) task).files())
            .map(
                file ->
                    new Piece<>(
                        new FileRead.File(file.toPath().toUri(), file.partitionValues()),
                        file.start(),
                        file.length()))
            .toList());
  }

  @Override
  public List<Slices> shares(int count) {
    List<Piece<FileRead.File>> files = new ArrayList<>();
    for (PartitionDirectory directory :
        Scala.list(
            scan.relation().location().listFiles(scan.partitionFilters(), scan.dataFilters()))) {
      for (FileStatusWithMetadata file : Scala.list(directory.files())) {
        files.add(
            new Piece<>(
                new FileRead.File(file.getPath().toUri(), directory.values()), 0, file.getLen()));
      }
    }
    return Piece.shares(files, count).stream().map(this::slicesOf).toList();
  }

  private Slices slicesOf(List<Piece<FileRead.File>> pieces) {
    if (read == null) {
      read = FileRead.of(scan);
    }
    // A partition may lie on another file system than its table.
    if (read.remote() == null
        && !pieces.stream().allMatch(piece -> HadoopFile.isLocal(piece.file().location()))) {
      read = read.with(RemoteAccess.of(scan));
    }
    return new FileRead.Pieces(read, pieces);
  }

  private boolean isRemote() {
    return scan.relation().location().rootPaths().exists(root -> !HadoopFile.isLocal(root.toUri()));
  }

  private static void refuseIf(boolean condition, String what) {
    if (condition) {
      throw new UnsupportedPlanException(what);
    }
  }
}
