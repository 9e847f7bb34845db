package dev.bellows.index;

import dev.bellows.interop.Scala;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/** Builds, refreshes and drops the index of one table. It never touches the table's own files. */
public final class IndexBuilder {
  private final SparkSession session;
  private final FileSystem storage;
  private final Path table;

  /** What an index covers after a change. */
  public record Summary(List<String> columns, int files, int filesRead) {}

  public IndexBuilder(SparkSession session, String folder) throws IOException {
    this.session = session;
    storage = new Path(folder).getFileSystem(session.sessionState().newHadoopConf());
    table = storage.makeQualified(new Path(folder));
    if (!storage.exists(table) || !storage.getFileStatus(table).isDirectory()) {
      throw new IllegalArgumentException(
          "There is no folder " + folder + ". An index is built on the folder of a Parquet table.");
    }
  }

  /** Replaces any index that the table has. */
  public Summary build(List<String> names) throws IOException {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("An index needs at least one column.");
    }
    return update(names, Optional.empty());
  }

  /** Reads only the files that are new or changed, or whose part of the index is damaged. */
  public Summary refresh() throws IOException {
    Manifest old;
    try {
      old = Manifest.read(storage, table);
    } catch (FileNotFoundException e) {
      throw new IllegalArgumentException(table + " has no index to refresh. Build one first.", e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The index of %s cannot be read (%s). Build it again.".formatted(table, e.getMessage()),
          e);
    }
    return update(old.columns().stream().map(Manifest.Column::name).toList(), Optional.of(old));
  }

  /** False if there was none. */
  public boolean drop() throws IOException {
    return storage.delete(Manifest.folder(table), true);
  }

  private Summary update(List<String> names, Optional<Manifest> old) throws IOException {
    Dataset<Row> rows = read();
    HadoopFsRelation relation =
        (HadoopFsRelation)
            ((LogicalRelation) rows.queryExecution().analyzed().collectLeaves().head()).relation();
    List<Manifest.Column> columns =
        names.stream().map(name -> column(name, relation)).distinct().toList();
    boolean caseSensitive = session.sessionState().conf().caseSensitiveAnalysis();
    Map<FileVersion, String> uris = new HashMap<>();
    for (FileStatus file :
        Scala.list(((PartitioningAwareFileIndex) relation.location()).allFiles())) {
      uris.put(
          FileVersion.of(table, file),
          SparkPath.fromPathString(file.getPath().toString()).urlEncoded());
    }
    List<Segment> segments =
        new ArrayList<>(
            old.filter(
                    index ->
                        index.columns().equals(columns) && index.caseSensitive() == caseSensitive)
                .map(index -> stillUseful(index, uris.keySet()))
                .orElse(List.of()));
    int files = uris.size();
    segments.forEach(segment -> segment.files().forEach(uris::remove));
    List<String> columnNames = columns.stream().map(Manifest.Column::name).toList();
    if (!uris.isEmpty()) {
      segments.addAll(
          index(
              uris.size() == files
                  ? rows
                  : rows.where(
                      rows.metadataColumn("_metadata")
                          .getField("file_path")
                          .isInCollection(uris.values())),
              columnNames));
    }
    new Manifest(Manifest.VERSION, caseSensitive, columns, segments).write(storage, table);
    removeAllBut(segments);
    return new Summary(columnNames, files, uris.size());
  }

  /** By name, as the scans that use an index read. */
  private Dataset<Row> read() {
    DataFrameReader reader =
        session
            .read()
            .option(DataSource.GLOB_PATHS_KEY(), false)
            .option("mergeSchema", true)
            .option("ignoreCorruptFiles", false)
            .option("ignoreMissingFiles", false);
    Dataset<Row> rows = reader.parquet(table.toString());
    if (!ParquetUtils.hasFieldIds(rows.schema())) {
      return rows;
    }
    StructType withoutIds = new StructType();
    for (StructField field : rows.schema().fields()) {
      withoutIds = withoutIds.add(field.name(), field.dataType());
    }
    return reader.schema(withoutIds).parquet(table.toString());
  }

  private Manifest.Column column(String name, HadoopFsRelation relation) {
    Predicate<StructField> named =
        field -> (Boolean) session.sessionState().conf().resolver().apply(field.name(), name);
    if (Arrays.stream(relation.partitionSchema().fields()).anyMatch(named)) {
      throw new IllegalArgumentException(
          name + " is a partition column, by which Spark skips files already.");
    }
    StructField field =
        Arrays.stream(relation.dataSchema().fields())
            .filter(named)
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "%s has no column %s. Its columns are %s."
                            .formatted(
                                table,
                                name,
                                String.join(", ", relation.dataSchema().fieldNames()))));
    DataType type = field.dataType();
    if (!(type instanceof IntegralType
        || type instanceof DecimalType
        || type instanceof BinaryType
        || type.equals(DataTypes.StringType))) {
      throw new IllegalArgumentException(
          "%s is of type %s. An index takes integers, decimals, strings and binary."
              .formatted(name, type.sql()));
    }
    return new Manifest.Column(field.name(), type.json());
  }

  /** A file needs all its filters, so one damaged segment takes the others with it. */
  private List<Segment> stillUseful(Manifest index, Set<FileVersion> current) {
    List<Segment> useful =
        index.segments().stream()
            .filter(segment -> segment.files().stream().anyMatch(current::contains))
            .toList();
    try {
      for (Segment segment : useful) {
        segment.verify(storage, Manifest.folder(table));
      }
      return useful;
    } catch (IOException e) {
      return List.of();
    }
  }

  private List<Segment> index(Dataset<Row> rows, List<String> names) {
    Column file = rows.metadataColumn("_metadata");
    List<Column> values =
        new ArrayList<>(
            List.of(
                file.getField("file_path"),
                file.getField("file_size"),
                functions.unix_millis(file.getField("file_modification_time"))));
    names.forEach(
        name -> values.add(functions.xxhash64(rows.col(QuotingUtils.quoteIdentifier(name)))));
    SerializableConfiguration hadoop =
        new SerializableConfiguration(session.sessionState().newHadoopConf());
    URI root = table.toUri();
    // Few tasks make few segments, and a look-up reads from each.
    return rows.select(values.toArray(Column[]::new))
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .coalesce(session.sparkContext().defaultParallelism())
        .mapPartitions(
            part ->
                new SegmentWriter(
                        new Path(root).getFileSystem(hadoop.value()), new Path(root), names)
                    .write(part)
                    .iterator())
        .collect();
  }

  private void removeAllBut(List<Segment> segments) throws IOException {
    Set<String> names = segments.stream().map(Segment::name).collect(Collectors.toSet());
    for (FileStatus file : storage.listStatus(Manifest.folder(table))) {
      String name = file.getPath().getName();
      if (!names.contains(name) && !name.equals(Manifest.FILE)) {
        storage.delete(file.getPath(), false);
      }
    }
  }
}
