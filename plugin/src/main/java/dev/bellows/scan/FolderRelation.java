package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** One of Spark's own tables of files. */
class FolderRelation implements TableRelation {
  /** Not Delta's, whose packages are among Spark's too. */
  private static final String SPARKS_FORMATS = "org\\.apache\\.spark\\.(?!sql\\.delta\\.).*";

  private final LogicalRelation table;
  final HadoopFsRelation files;

  FolderRelation(LogicalRelation table, HadoopFsRelation files) {
    this.table = table;
    this.files = files;
  }

  // A catalog table's paths are those of the partitions that its filters leave.
  @Override
  public String name() {
    return table.catalogTable().isDefined()
        ? table.catalogTable().get().qualifiedName()
        : files.location().rootPaths().toString();
  }

  @Override
  public StructType partitionSchema() {
    return files.partitionSchema();
  }

  @Override
  public boolean isText() {
    return !(files.fileFormat() instanceof ParquetFileFormat
        || files.fileFormat() instanceof OrcFileFormat);
  }

  @Override
  public Object listingKey() {
    return files.location();
  }

  @Override
  public Optional<Listing> list(List<Expression> partitionFilters) {
    return Optional.of(
        new Listing(
            partitions(partitionFilters),
            files.dataSchema(),
            files.fileFormat() instanceof ParquetFileFormat,
            Map.of(),
            RemoteAccess.settingsOf(files)));
  }

  // Spark takes two listings of a folder for equal, though one may be older.
  @Override
  public boolean hasSameFiles(TableRelation other) {
    FileIndex listing = files.location();
    FileIndex otherListing = ((FolderRelation) other).files.location();
    return listing == otherListing
        || (listing instanceof PartitioningAwareFileIndex
            && listing.sizeInBytes() == otherListing.sizeInBytes()
            && Arrays.equals(listing.inputFiles(), otherListing.inputFiles()));
  }

  @Override
  public List<String> version() throws IOException {
    if (!files.fileFormat().getClass().getName().matches(SPARKS_FORMATS)) {
      throw unknownVersion();
    }
    List<String> texts = new ArrayList<>(definition());
    SortedMap<FileStatus, InternalRow> listed = new TreeMap<>();
    for (PartitionDirectory partition : partitions(List.of())) {
      Scala.list(partition.files())
          .forEach(file -> listed.put(file.fileStatus(), partition.values()));
    }
    listed.forEach(
        (file, partition) ->
            texts.addAll(
                List.of(
                    version(file), partition.toSeq(files.partitionSchema()).toList().toString())));
    checkCurrent(listed.keySet());
    return texts;
  }

  @Override
  public Optional<Path> indexFolder() {
    if (files.fileFormat().getClass() != ParquetFileFormat.class
        || ResolveDefaultColumns.hasExistenceDefaultValues(files.dataSchema())
        || (SQLConf.get().parquetFieldIdReadEnabled()
            && ParquetUtils.hasFieldIds(files.dataSchema()))) {
      return Optional.empty();
    }
    var roots = files.location().rootPaths();
    return Scala.optional(table.catalogTable())
        .flatMap(entry -> Scala.optional(entry.storage().locationUri()))
        .map(Path::new)
        .or(() -> roots.size() == 1 ? Optional.of(roots.head()) : Optional.empty());
  }

  /** The part of its {@link #version} that does not depend on its files. */
  final List<String> definition() {
    if (table.output().size() != files.schema().size()
        || files.options().keys().exists(option -> option.matches("(?i)ignore.*Files"))) {
      throw unknownVersion();
    }
    List<String> texts =
        new ArrayList<>(List.of(files.fileFormat().getClass().getName(), files.schema().json()));
    new TreeMap<>(Scala.map(files.options()))
        .forEach((name, value) -> texts.addAll(List.of(name, value)));
    return texts;
  }

  final UnknownVersion unknownVersion() {
    return new UnknownVersion(
        "the version of its %s table is unknown".formatted(files.fileFormat()));
  }

  private List<PartitionDirectory> partitions(List<Expression> filters) {
    return Scala.list(files.location().listFiles(Scala.seq(filters), Scala.seq(List.of())));
  }

  /**
   * Spark keeps a listing for as long as a view lives, and would meet any change only when it
   * reads.
   */
  private void checkCurrent(Set<FileStatus> listed) throws IOException {
    Configuration hadoop = RemoteAccess.settingsOf(files);
    Set<String> current = new HashSet<>();
    for (Path folder :
        listed.stream().map(file -> file.getPath().getParent()).distinct().toList()) {
      Arrays.stream(folder.getFileSystem(hadoop).listStatus(folder))
          .map(FolderRelation::version)
          .forEach(current::add);
    }
    if (!listed.stream().map(FolderRelation::version).allMatch(current::contains)) {
      throw new UnknownVersion("its files have changed since Spark listed them");
    }
  }

  private static String version(FileStatus file) {
    return file.getLen() + " " + file.getModificationTime() + " " + file.getPath();
  }
}
