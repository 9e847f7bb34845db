package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Scans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.Partition;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileFormat$;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A scan of one of Spark's own file tables. A format that builds on them overrides the methods that
 * are not public.
 */
class FileScan implements TableScan {
  private static final String ROW_INDEX = ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME();

  /** The fields of {@code _metadata} that tell how Spark has split a file. */
  private static final Set<String> SPLIT_FIELDS =
      Set.of(FileFormat$.MODULE$.FILE_BLOCK_START(), FileFormat$.MODULE$.FILE_BLOCK_LENGTH());

  final FileSourceScanExec scan;
  private @Nullable FileRead read;
  private @Nullable RemoteAccess access;

  FileScan(FileSourceScanExec scan) {
    this.scan = scan;
  }

  @Override
  public void check() {
    checkFormat();
    if (isRemote()) {
      LocalCopies.checkAllowed();
    }
    refuseIf(
        scan.requiredSchema()
            .exists(
                field ->
                    field.name().equals(ROW_INDEX)
                        && !FileSourceMetadataAttribute.isValid(field.metadata())),
        "a column named " + ROW_INDEX);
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
        && hasSameFiles(files.scan.relation().location())
        && scan.sameResult(files.scan);
  }

  @Override
  public SparkPlan narrowedTo(AttributeSet used) {
    List<Attribute> output = new ArrayList<>(Scala.list(scan.output()));
    output.removeIf(
        column -> scan.fileConstantMetadataColumns().contains(column) && !used.contains(column));
    return Scans.copy(
        Scans.withOutput(scan, output),
        scan.relation(),
        Scala.list(scan.partitionFilters()),
        skippingFilters());
  }

  // The engine's own joins skip row groups.
  @Override
  public boolean gainsFromBoundsOf(Attribute column) {
    return isPartition(column) ? !isPrunedAlready(column) : maySkipBy(column) && !isNative();
  }

  @Override
  public SparkPlan skipping(
      Attribute column, List<Expression> bounds, Optional<Expression> membership) {
    if (!maySkipBy(column)) {
      return scan;
    }
    List<Expression> partitionFilters = new ArrayList<>(Scala.list(scan.partitionFilters()));
    List<Expression> dataFilters = new ArrayList<>(Scala.list(scan.dataFilters()));
    (isPartition(column) ? partitionFilters : dataFilters).addAll(bounds);
    if (isPartition(column) && scan.relation().location() instanceof PartitioningAwareFileIndex) {
      membership.ifPresent(partitionFilters::add);
    }
    return Scans.copy(scan, scan.relation(), partitionFilters, dataFilters);
  }

  @Override
  public RDD<InternalRow> tasks() {
    return scan.inputRDD();
  }

  @Override
  public Slices slices(Partition task) {
    return slicesOf(rangesOf(((FilePartition) task).files()));
  }

  @Override
  public List<Slices> shares(int count) {
    List<PartitionedFile> files = new ArrayList<>();
    if (scan.fileConstantMetadataColumns().exists(field -> SPLIT_FIELDS.contains(field.name()))) {
      for (Partition task : tasks().partitions()) {
        files.addAll(List.of(((FilePartition) task).files()));
      }
    } else {
      for (PartitionDirectory directory : partitions()) {
        Scala.list(directory.files()).forEach(file -> files.add(whole(file, directory.values())));
      }
    }
    return FileRange.shares(rangesOf(files.toArray(PartitionedFile[]::new)), count).stream()
        .map(this::slicesOf)
        .toList();
  }

  /** Throws unless the engine can give what the table's reader would. */
  void checkFormat() {
    // A subclass may change what a file's rows mean.
    refuseIf(
        scan.relation().fileFormat().getClass() != ParquetFileFormat.class,
        "the file format " + scan.relation().fileFormat());
  }

  /** The required schema, with the names and ids that its fields have in the files. */
  StructType storedSchema() {
    return scan.requiredSchema();
  }

  /** With the names of {@link #storedSchema}. */
  List<Filter> pushedFilters() {
    return Scala.list(scan.pushedDownFilters());
  }

  /** Empty for a field of the required schema that is read from the files. */
  Optional<VirtualColumn> generated(StructField field) {
    return field.name().equals(ROW_INDEX)
        ? Optional.of(new VirtualColumn.Position(0))
        : Optional.empty();
  }

  Optional<FileRead.Deletes> deletes() {
    return Optional.empty();
  }

  /** The files that the scan's filters leave. */
  List<PartitionDirectory> partitions() {
    return Scala.list(
        scan.relation().location().listFiles(scan.partitionFilters(), scan.dataFilters()));
  }

  /** Spark takes two listings of a folder for equal, though one may be older. */
  boolean hasSameFiles(FileIndex other) {
    return scan.relation().location() == other;
  }

  /** Those of the data filters by which a file or row group could be skipped. */
  List<Expression> skippingFilters() {
    return Scala.list(scan.dataFilters());
  }

  /** Some writers gave text and decimals wrong bounds, which Spark's reader would trust. */
  boolean maySkipBy(Attribute column) {
    return isPartition(column)
        || (scan.relation().fileFormat() instanceof ParquetFileFormat
            && !FileSourceMetadataAttribute.isValid(column.metadata())
            && !(column.dataType() instanceof StringType
                || column.dataType() instanceof DecimalType));
  }

  /** Spark prunes the partitions that it has foreseen. */
  final boolean isPrunedAlready(Attribute column) {
    return isPartition(column)
        && scan.partitionFilters().exists(DynamicPruningExpression.class::isInstance);
  }

  /** A field of {@code _metadata} may have the name of one. */
  final boolean isPartition(Attribute column) {
    return !FileSourceMetadataAttribute.isValid(column.metadata())
        && scan.relation().partitionSchema().exists(field -> field.name().equals(column.name()));
  }

  private boolean isNative() {
    try {
      check();
      Scala.list(scan.output()).forEach(column -> FlatColumns.of(column.dataType()));
      return true;
    } catch (UnsupportedPlanException e) {
      return false;
    }
  }

  private static PartitionedFile whole(FileStatusWithMetadata file, InternalRow partitionValues) {
    return new PartitionedFile(
        partitionValues,
        SparkPath.fromPath(file.getPath()),
        0,
        file.getLen(),
        new String[0],
        file.getModificationTime(),
        file.getLen(),
        file.metadata());
  }

  private static List<FileRange<PartitionedFile>> rangesOf(PartitionedFile[] files) {
    return Arrays.stream(files)
        .map(file -> new FileRange<>(file, file.start(), file.length()))
        .toList();
  }

  private Slices slicesOf(List<FileRange<PartitionedFile>> ranges) {
    FileRead shared = read == null ? FileRead.of(this) : read;
    read = shared;
    // A partition may lie on another file system than its table.
    if (access == null && ranges.stream().map(FileRange::file).anyMatch(shared::needsHadoop)) {
      access = RemoteAccess.of(scan);
    }
    return new FileRead.Ranges(shared, ranges, access);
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
