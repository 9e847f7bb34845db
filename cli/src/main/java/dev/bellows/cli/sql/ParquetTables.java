package dev.bellows.cli.sql;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;

/** The user's Parquet files and folders, each with the name of its view. */
public final class ParquetTables {
  private static final Pattern EXTENSION = Pattern.compile("(?i)\\.parquet$");

  /** Spark's names ignore case. */
  private final Map<String, Path> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private ParquetTables() {}

  /** The tables in the folders and the named ones, which win where a name is in both. */
  public static ParquetTables find(List<Path> folders, Map<String, Path> named) throws IOException {
    ParquetTables tables = new ParquetTables();
    for (Path folder : folders) {
      tables.addAllIn(folder);
    }
    for (Map.Entry<String, Path> table : named.entrySet()) {
      requireExists(table.getValue());
      tables.paths.put(table.getKey(), table.getValue());
    }
    return tables;
  }

  public void register(SparkSession spark) {
    paths.forEach(
        (name, path) -> {
          try {
            spark
                .read()
                .option(DataSource.GLOB_PATHS_KEY(), false)
                .parquet(path.toAbsolutePath().toString())
                .createOrReplaceTempView("`" + name.replace("`", "``") + "`");
          } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            throw new SqlFailure("cannot read " + path + " as Parquet", e);
          }
        });
  }

  private void addAllIn(Path folder) throws IOException {
    requireExists(folder);
    if (!Files.isDirectory(folder) || Files.exists(folder.resolve("_SUCCESS"))) {
      throw new SqlFailure(folder + " is not a folder of tables; use --table NAME=" + folder);
    }
    List<Path> children;
    try (Stream<Path> listing = Files.list(folder)) {
      children = listing.filter(child -> !isHidden(child)).sorted().toList();
    }
    int before = paths.size();
    for (Path child : children) {
      if (holdsParquet(child)) {
        String name = EXTENSION.matcher(child.getFileName().toString()).replaceFirst("");
        Path other = paths.put(name, child);
        if (other != null) {
          throw new SqlFailure(other + " and " + child + " would both be the view " + name);
        }
      }
    }
    if (paths.size() == before) {
      throw new SqlFailure(folder + " holds no .parquet file, in itself or in a subfolder");
    }
  }

  private static boolean holdsParquet(Path path) throws IOException {
    try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return files.anyMatch(file -> EXTENSION.matcher(file.toString()).find());
    }
  }

  /** Spark skips these names too. */
  private static boolean isHidden(Path path) {
    String name = path.getFileName().toString();
    return name.startsWith(".") || name.startsWith("_");
  }

  private static void requireExists(Path path) throws NoSuchFileException {
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
  }
}
