package dev.bellows.programs;

import static dev.bellows.LocalSpark.spark;

import dev.bellows.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.package$;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** The tables that programs read. Each column is a function of the row's number. */
final class Tables {
  /** More than one of the engine's vectors. */
  static final int ROW_GROUP = 3000;

  static final String CATALOG = "lake";

  /** Iceberg has no runtime for Spark 4.2 or 4.3. */
  static final boolean HAS_ICEBERG = package$.MODULE$.SPARK_VERSION().compareTo("4.2") < 0;

  /** Each of its values comes equally often in every {@code period} rows, unless it is nullable. */
  private record Definition(
      String name, ColumnType type, String domain, int values, int period, String sql) {
    Field in(long rows) {
      long repeats = (rows + period - 1) / period * (period / values);
      return new Field(name, type, Certainty.EXACT, domain, name.equals("who"), values, repeats);
    }
  }

  private static final List<Definition> COLUMNS =
      List.of(
          new Definition("id", ColumnType.INTEGER, "id", 1 << 20, 1 << 20, "id"),
          new Definition(
              "who", ColumnType.INTEGER, "who", 499, 499, "if(id % 97 = 5, null, id * 7919 % 499)"),
          new Definition("item", ColumnType.INTEGER, "item", 23, 23, "int(id * 7 % 23)"),
          new Definition("day", ColumnType.INTEGER, "day", 4, 4, "int(id % 4)"),
          new Definition("due", ColumnType.INTEGER, "day", 4, 16, "int(id div 4 % 4)"),
          new Definition("region", ColumnType.INTEGER, "region", 3, 3, "id % 3"),
          new Definition("ts", ColumnType.INTEGER, "ts", 10007, 10007, "id * 7919 % 10007"),
          new Definition(
              "page", ColumnType.STRING, "page", 61, 61, "format_string('p%02d', id * 37 % 61)"),
          new Definition("kind", ColumnType.STRING, "kind", 5, 5, "format_string('p%02d', id % 5)"),
          new Definition(
              "price", ColumnType.DECIMAL, "", 1009, 1009, "cast(id % 1009 / 4 as decimal(9, 2))"),
          new Definition("spend", ColumnType.DOUBLE, "", 977, 977, "id % 977 / 7d"));

  enum Format {
    PARQUET,
    JSON,
    CSV,
    /** Parquet, in buckets that are sorted by its key. */
    BUCKETS,
    ICEBERG
  }

  /**
   * One table.
   *
   * @param keys the columns of its partitions or buckets
   * @param weight how often it is chosen
   */
  record Table(
      String name,
      Format format,
      long rows,
      int files,
      List<String> columns,
      List<String> keys,
      double weight) {
    Frame frame() {
      return new Frame(
          Node.source("spark.table(\"%s\")".formatted(name), () -> spark().table(name)),
          columns.stream().map(column -> definition(column).in(rows)).toList(),
          rows,
          List.of(List.of("id")),
          Layout.UNKNOWN,
          Order.NONE,
          SortKey.ascending(keys));
    }

    boolean hasRowGroups() {
      return keys.isEmpty() && rows / files > ROW_GROUP;
    }

    boolean isKeyedByAny(List<String> domains) {
      return keys.stream().anyMatch(column -> domains.contains(definition(column).domain()));
    }

    boolean hasAny(List<String> domains) {
      return columns.stream().anyMatch(column -> domains.contains(definition(column).domain()));
    }

    /** Whether every value of the column's domain has the same number of rows. */
    boolean isEvenIn(Field field) {
      return !field.nullable() && rows % definition(field.name()).period() == 0;
    }
  }

  static final List<Table> ALL =
      Stream.of(
              table("visits", Format.PARQUET, 60, 2, "who item day region ts page spend", "", 2),
              table(
                  "events",
                  Format.PARQUET,
                  24_000,
                  4,
                  "who item day region ts page price spend",
                  "",
                  4),
              table("clicks", Format.PARQUET, 144_000, 6, "who item region ts kind spend", "", 1),
              table("orders", Format.PARQUET, 1600, 1, "who price kind day due", "day due", 1.5),
              table("parcels", Format.PARQUET, 24_000, 2, "who ts spend day", "day", 1),
              table("sales", Format.PARQUET, 2300, 1, "who page spend item", "item", 1),
              table("accounts", Format.BUCKETS, 12_000, 1, "who region ts page", "who", 1),
              table("items", Format.PARQUET, 92, 4, "item region kind price", "", 1.5),
              table("days", Format.PARQUET, 4, 1, "day kind", "", 0.5),
              table("calendar", Format.JSON, 8, 2, "day region kind", "", 0.5),
              table("taps", Format.JSON, 9200, 2, "who item ts page price", "", 0.4),
              table("logins", Format.CSV, 4800, 1, "who region kind spend day", "day", 0.4),
              table(CATALOG + ".db.returns", Format.ICEBERG, 1200, 1, "who ts kind day", "day", 1))
          .filter(table -> HAS_ICEBERG || table.format() != Format.ICEBERG)
          .toList();

  private Tables() {}

  /** The values of a domain are the numbers below this, or their text. */
  static int values(String domain) {
    return definition(domain).values();
  }

  static void create() {
    Path folder = LocalSpark.newFolder();
    LocalSpark.with(
        LocalSpark.PLAIN,
        () -> {
          ALL.forEach(table -> create(table, folder.resolve(table.name()).toString()));
          return folder;
        });
  }

  private static void create(Table table, String path) {
    Dataset<Row> rows =
        spark()
            .range(0, table.rows(), 1, table.files())
            .select(
                table.columns().stream()
                    .map(column -> functions.expr(definition(column).sql()).as(column))
                    .toArray(org.apache.spark.sql.Column[]::new));
    // The writer looks at a row group's size only after so many rows, and then finds it full.
    DataFrameWriter<Row> writer =
        rows.write()
            .option("parquet.block.size", 1024)
            .option("parquet.page.size.row.check.min", ROW_GROUP)
            .option("parquet.page.size.row.check.max", ROW_GROUP);
    String[] keys = table.keys().toArray(String[]::new);
    switch (table.format()) {
      case PARQUET -> {
        writer.partitionBy(keys).parquet(path);
        spark().read().parquet(path).createOrReplaceTempView(table.name());
      }
      case JSON -> {
        writer.json(path);
        DirtyLines.putInto(path, DirtyLines.JSON);
        spark().read().schema(rows.schema()).json(path).createOrReplaceTempView(table.name());
      }
      case CSV -> {
        writer.partitionBy(keys).option("header", true).csv(path);
        DirtyLines.putInto(path, DirtyLines.CSV);
        spark()
            .read()
            .schema(rows.schema())
            .option("header", true)
            .option("comment", "#")
            .csv(path)
            .createOrReplaceTempView(table.name());
      }
      case BUCKETS -> writer.bucketBy(4, keys[0]).sortBy(keys[0]).saveAsTable(table.name());
      case ICEBERG -> rows.write().format("iceberg").partitionBy(keys).saveAsTable(table.name());
    }
  }

  private static Definition definition(String name) {
    return COLUMNS.stream().filter(column -> column.name().equals(name)).findFirst().orElseThrow();
  }

  private static Table table(
      String name,
      Format format,
      long rows,
      int files,
      String columns,
      String keys,
      double weight) {
    return new Table(name, format, rows, files, words("id " + columns), words(keys), weight);
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" "));
  }
}
