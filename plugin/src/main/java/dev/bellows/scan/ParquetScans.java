package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;

/** The driver's side of a scan: whether the engine may do it, and over which files. */
public final class ParquetScans {
  private ParquetScans() {}

  /** Throws if the scan must stay on Spark. What only a footer tells is checked in the task. */
  public static void check(FileSourceScanExec scan) {
    // Subclasses such as Delta's change what a file's rows mean.
    refuseIf(
        scan.relation().fileFormat().getClass() != ParquetFileFormat.class,
        "the file format " + scan.relation().fileFormat());
    for (Path root : Scala.list(scan.relation().location().rootPaths())) {
      String scheme = root.toUri().getScheme();
      refuseIf(!ParquetRead.isLocal(root.toUri()), "the file system " + scheme);
    }
    refuseIf(
        Scala.list(scan.output()).stream()
            .anyMatch(column -> FileSourceMetadataAttribute.isValid(column.metadata())),
        "the _metadata column");
    refuseIf(
        ResolveDefaultColumns.hasExistenceDefaultValues(scan.requiredSchema()),
        "a column with a default value");
    SQLConf conf = scan.conf();
    refuseIf(conf.parquetFieldIdReadEnabled(), "reading Parquet by field id");
    refuseIf(conf.isParquetINT96TimestampConversion(), "time zone conversion of INT96");
  }

  /** The size of the files of a scan's table. */
  public static long bytes(SparkPlan scan) {
    return ((FileSourceScanExec) scan).relation().sizeInBytes();
  }

  public static List<FileSlice> slices(FilePartition partition) {
    return Arrays.stream(partition.files())
        .map(
            file ->
                new FileSlice(
                    file.toPath().toUri(), file.start(), file.length(), file.partitionValues()))
        .toList();
  }

  /** Every file that the scan's partition filters keep. The filters must hold no subquery. */
  public static List<FileSlice> wholeFiles(FileSourceScanExec scan) {
    List<FileSlice> files = new ArrayList<>();
    for (PartitionDirectory directory :
        Scala.list(
            scan.relation().location().listFiles(scan.partitionFilters(), scan.dataFilters()))) {
      for (FileStatusWithMetadata file : Scala.list(directory.files())) {
        files.add(new FileSlice(file.getPath().toUri(), 0, file.getLen(), directory.values()));
      }
    }
    return files;
  }

  /** One of {@code shares} runs of equal bytes, which together cover the files once. */
  public static List<FileSlice> share(List<FileSlice> wholeFiles, int share, int shares) {
    long total = wholeFiles.stream().mapToLong(FileSlice::length).sum();
    long size = total / shares + 1;
    List<FileSlice> slices = new ArrayList<>();
    long offset = 0;
    for (FileSlice file : wholeFiles) {
      long start = Math.max(0, size * share - offset);
      long end = Math.min(file.length(), size * (share + 1) - offset);
      if (start < end) {
        slices.add(new FileSlice(file.file(), start, end - start, file.partitionValues()));
      }
      offset += file.length();
    }
    return slices;
  }

  private static void refuseIf(boolean condition, String what) {
    if (condition) {
      throw new UnsupportedPlanException(what);
    }
  }
}
