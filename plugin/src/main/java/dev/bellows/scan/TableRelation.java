package dev.bellows.scan;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;

/**
 * A table of a {@link TableFormat}, as a logical plan has it. Only {@link #list} and {@link
 * #version} may read from storage.
 */
public interface TableRelation {
  /**
   * Files from which to estimate.
   *
   * @param isParquet whether their footers may be sampled
   * @param storedNames for the columns that have another name in the files
   */
  record Listing(
      List<PartitionDirectory> partitions,
      StructType dataSchema,
      boolean isParquet,
      Map<String, String> storedNames,
      Configuration hadoop) {}

  /** Thrown where nothing tells whether a table has changed. The message completes "because". */
  final class UnknownVersion extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnknownVersion(String reason) {
      super(reason);
    }
  }

  /** Empty unless the plan is a table whose files Bellows can find. */
  static Optional<TableRelation> find(LogicalPlan leaf) {
    return TableFormats.first(format -> format.relation(leaf));
  }

  /** The same for all reads of one table, whatever their filters. */
  String name();

  /** The columns by which a plan's filters still have to choose files. */
  StructType partitionSchema();

  /** Whether its files are parsed whole, as those of CSV and JSON are. */
  boolean isText();

  /** An object that lives as long as what {@link #list} tells may be remembered. */
  Object listingKey();

  /**
   * At least the files of the partitions that these filters keep. Empty if the relation's own
   * statistics should be used, because they are good or a listing would take a job.
   */
  Optional<Listing> list(List<Expression> partitionFilters);

  /** Whether another, which Spark takes to give the same result, really reads the same files. */
  boolean hasSameFiles(TableRelation other);

  /**
   * Texts that differ whenever the rows could, in any application. They are part of the stored keys
   * of results, so those of a format must stay as they are.
   *
   * @throws UnknownVersion if there are none
   */
  List<String> version() throws IOException;

  /**
   * Where its Bloom filter index would be. Empty unless each column holds what the files store
   * under its name, which is what an index is built from.
   */
  Optional<Path> indexFolder();
}
