package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;

/** A Delta table. */
final class DeltaRelation extends FolderRelation {
  private DeltaRelation(LogicalRelation table, HadoopFsRelation files) {
    super(table, files);
  }

  static TableRelation of(LogicalRelation table, HadoopFsRelation files) {
    return new DeltaRelation(table, files);
  }

  @Override
  public Optional<Listing> list(List<Expression> partitionFilters) {
    StructType columns = files.dataSchema();
    Map<String, String> storedNames = new HashMap<>();
    String[] stored = stored(columns).orElse(columns).fieldNames();
    for (int i = 0; i < stored.length; i++) {
      storedNames.put(columns.fields()[i].name(), stored[i]);
    }
    return DeltaFiles.chosen(files.location(), partitionFilters)
        .map(
            partitions ->
                new Listing(
                    partitions, columns, true, storedNames, RemoteAccess.settingsOf(files)));
  }

  @Override
  public boolean hasSameFiles(TableRelation other) {
    return DeltaFiles.areSame(files.location(), ((FolderRelation) other).files.location());
  }

  /** Its files never change, but their deletion vectors do. */
  @Override
  public List<String> version() {
    if (!(files.location() instanceof PreparedDeltaFileIndex index)) {
      throw unknownVersion();
    }
    List<String> texts = new ArrayList<>(definition());
    texts.add(stored(files.schema()).orElseThrow(this::unknownVersion).json());
    Scala.stream(index.preparedScan().files())
        .sorted(Comparator.comparing(AddFile::path))
        .forEach(
            file -> {
              texts.add(file.size() + " " + file.modificationTime());
              texts.add(index.absolutePath(file.path()).toString());
              texts.add(file.deletionVector() == null ? "" : file.deletionVector().uniqueId());
              texts.add(new TreeMap<>(Scala.map(file.partitionValues())).toString());
            });
    return texts;
  }

  /** With the names and ids of the files. Empty for an older Delta. */
  private Optional<StructType> stored(StructType columns) {
    try {
      return Optional.of(
          ((DeltaParquetFileFormat) files.fileFormat()).prepareSchemaForRead(columns));
    } catch (LinkageError e) {
      return Optional.empty();
    }
  }
}
