package dev.bellows.index;

import dev.bellows.interop.Scala;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** A table's files, less those that its index has ruled out for one scan. */
@SuppressWarnings("MissingOverride") // Which form overrides depends on Scala's version.
record IndexedFiles(FileIndex all, Path table, Set<FileVersion> skipped, long sizeInBytes)
    implements FileIndex {
  /** As Scala 2.12 declares it. */
  public Seq<PartitionDirectory> listFiles(
      scala.collection.Seq<Expression> partitionFilters,
      scala.collection.Seq<Expression> dataFilters) {
    return listFiles(Scala.seq(Scala.list(partitionFilters)), Scala.seq(Scala.list(dataFilters)));
  }

  public Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    return Scala.seq(
        Scala.list(all.listFiles(partitionFilters, dataFilters)).stream()
            .map(
                partition ->
                    new PartitionDirectory(
                        partition.values(),
                        Scala.seq(
                            Scala.list(partition.files()).stream()
                                .filter(
                                    file ->
                                        !skipped.contains(FileVersion.of(table, file.fileStatus())))
                                .toList())))
            .toList());
  }

  @Override
  public Seq<Path> rootPaths() {
    return Scala.seq(Scala.list(all.rootPaths()));
  }

  @Override
  public String[] inputFiles() {
    return all.inputFiles();
  }

  @Override
  public void refresh() {
    all.refresh();
  }

  @Override
  public StructType partitionSchema() {
    return all.partitionSchema();
  }

  // Spark hashes its plans often.
  @Override
  public int hashCode() {
    return Objects.hash(table, sizeInBytes);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IndexedFiles files
        && files.all.equals(all)
        && files.skipped.equals(skipped)
        && files.table.equals(table)
        && files.sizeInBytes == sizeInBytes;
  }

  @Override
  public String toString() {
    return all.toString();
  }
}
