package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Members;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import scala.collection.Seq;

/**
 * A scan of a Delta table. Delta has put a filter on a column of its own above it, which the engine
 * fills from the deletion vectors.
 */
final class DeltaFileScan extends FileScan {
  /** Skipping files by a dynamic filter takes a job over the log, which only so many repay. */
  private static final int MIN_FILES_TO_SKIP = 64;

  private static final long MIN_BYTES_TO_SKIP = 256L << 20;

  private final DeltaParquetFileFormat format;

  private DeltaFileScan(FileSourceScanExec scan) {
    super(scan);
    format = (DeltaParquetFileFormat) scan.relation().fileFormat();
  }

  static TableScan of(FileSourceScanExec scan) {
    return new DeltaFileScan(scan);
  }

  @Override
  void checkFormat() {
    try {
      DeltaFeatures.check(Scala.list(format.protocol().readerFeatureNames()));
      // An older Delta lacks one of these calls.
      Stream.of(storedSchema().fields()).forEach(this::generated);
      stored(Scala.seq(List.of()));
      deletes();
    } catch (LinkageError e) {
      throw new UnsupportedPlanException("this version of Delta (" + e + ")");
    }
  }

  @Override
  StructType storedSchema() {
    return format.prepareSchemaForRead(scan.requiredSchema());
  }

  @Override
  List<Filter> pushedFilters() {
    return stored(scan.pushedDownFilters());
  }

  @Override
  Optional<VirtualColumn> generated(StructField field) {
    if (isDeletionFlag(field.name())) {
      return Optional.of(new VirtualColumn.IsDeleted());
    }
    // Delta turns splits and filters off where it counts the rows itself.
    return !format.optimizationsEnabled()
            && field.name().equals(DeltaParquetFileFormat.ROW_INDEX_COLUMN_NAME())
        ? Optional.of(new VirtualColumn.Position(0))
        : super.generated(field);
  }

  @Override
  Optional<FileRead.Deletes> deletes() {
    return Stream.of(scan.requiredSchema().fieldNames()).anyMatch(DeltaFileScan::isDeletionFlag)
        ? Optional.of(DeletionVectors.of(format))
        : Optional.empty();
  }

  @Override
  List<PartitionDirectory> partitions() {
    FileIndex index = scan.relation().location();
    List<Expression> partitionFilters = Scala.list(scan.partitionFilters());
    List<Expression> all =
        Stream.concat(partitionFilters.stream(), Scala.stream(scan.dataFilters())).toList();
    return DeltaFiles.cover(index, all)
        ? DeltaFiles.chosen(index, partitionFilters).orElseGet(super::partitions)
        : super.partitions();
  }

  @Override
  boolean hasSameFiles(FileIndex other) {
    return DeltaFiles.areSame(scan.relation().location(), other);
  }

  /** With the filter on deleted rows, Delta would not know its filters again, and list anew. */
  @Override
  List<Expression> skippingFilters() {
    return Scala.stream(scan.dataFilters())
        .filter(test -> !test.references().exists(column -> isDeletionFlag(column.name())))
        .toList();
  }

  @Override
  public boolean gainsFromBoundsOf(Attribute column) {
    return maySkipBy(column) && !isPrunedAlready(column);
  }

  /** Before Spark 4.1 the bounds of instants lost the seconds of an offset such as -07:52:58. */
  @Override
  boolean maySkipBy(Attribute column) {
    return super.maySkipBy(column)
        && (isPartition(column) || !(column.dataType() instanceof TimestampType))
        && (bytes() >= MIN_BYTES_TO_SKIP
            || DeltaFiles.addFiles(scan.relation().location())
                .filter(files -> files.size() >= MIN_FILES_TO_SKIP)
                .isPresent());
  }

  @SuppressWarnings("unchecked")
  private List<Filter> stored(Seq<Filter> filters) {
    return Scala.list(
        (Seq<Filter>) Members.call(format, List.of("prepareFiltersForRead"), filters));
  }

  private static boolean isDeletionFlag(String column) {
    return column.equals(DeltaParquetFileFormat.IS_ROW_DELETED_COLUMN_NAME());
  }
}
