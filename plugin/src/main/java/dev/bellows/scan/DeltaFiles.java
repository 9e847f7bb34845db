package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Logic;
import dev.bellows.interop.Members;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.files.TahoeBatchFileIndex;
import org.apache.spark.sql.delta.files.TahoeFileIndex;
import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;

/**
 * The files that Delta has already chosen for a query or a command. Asked with any other filters
 * than it chose by, its listing would run a job over the table's log.
 */
final class DeltaFiles {
  private DeltaFiles() {}

  /** Those in the partitions that the filters keep. Empty if none have been chosen yet. */
  static Optional<List<PartitionDirectory>> chosen(
      FileIndex index, List<Expression> partitionFilters) {
    try {
      return addFiles(index)
          .map(files -> partitions((TahoeFileIndex) index, files, partitionFilters));
    } catch (LinkageError | UnsupportedPlanException e) {
      // Another version of Delta is asked through its listing.
      return Optional.empty();
    }
  }

  static Optional<List<AddFile>> addFiles(FileIndex index) {
    if (index instanceof PreparedDeltaFileIndex prepared) {
      return Optional.of(Scala.list(prepared.preparedScan().files()));
    }
    // Its subclass for the change data feed adds columns to the files.
    return index.getClass() == TahoeBatchFileIndex.class
        ? Optional.of(Scala.list(((TahoeBatchFileIndex) index).addFiles()))
        : Optional.empty();
  }

  /** Whether the {@link #chosen} files hold every row that passes these filters. */
  static boolean cover(FileIndex index, List<Expression> filters) {
    return !(index instanceof PreparedDeltaFileIndex prepared)
        || Scala.stream(prepared.preparedScan().filtersUsedForSkipping())
            .allMatch(used -> filters.stream().anyMatch(used::semanticEquals));
  }

  /** Prepared listings are equal only if they have the same files and deletion vectors. */
  static boolean areSame(FileIndex one, FileIndex other) {
    return one == other || (one instanceof PreparedDeltaFileIndex && one.equals(other));
  }

  private static List<PartitionDirectory> partitions(
      TahoeFileIndex index, List<AddFile> files, List<Expression> filters) {
    BasePredicate isKept = bound(filters, index.partitionSchema());
    List<PartitionDirectory> partitions = new ArrayList<>();
    files.stream()
        .distinct()
        .collect(
            Collectors.groupingBy(
                AddFile::partitionValues,
                LinkedHashMap::new,
                Collectors.mapping(index::fileStatusWithMetadataFromAddFile, Collectors.toList())))
        .forEach(
            (texts, statuses) -> {
              var values =
                  (InternalRow) Members.call(index, List.of("getPartitionValuesRow"), texts);
              if (isKept.eval(values)) {
                partitions.add(new PartitionDirectory(values, Scala.seq(statuses)));
              }
            });
    return partitions;
  }

  private static BasePredicate bound(List<Expression> filters, StructType partitionSchema) {
    BasePredicate test =
        Predicate$.MODULE$.createInterpreted(
            Trees.rewrite(
                Logic.all(filters),
                part ->
                    part instanceof Attribute column
                        ? new BoundReference(
                            partitionSchema.fieldIndex(column.name()), column.dataType(), true)
                        : part));
    test.initialize(0);
    return test;
  }
}
