package dev.bellows.benchmarks.tpch;

import com.google.common.collect.Iterators;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The TPC-H tables at one scale, as Parquet folders written by Spark with its default settings. */
public record TpchData(Path directory, double scale) {
  /** Aims at files of 100 to 250 MB, the size that well-kept tables have. */
  private static final Map<String, Double> FILES_PER_SCALE =
      Map.of("lineitem", 1.6, "orders", 0.4, "partsupp", 0.4, "customer", 0.2, "part", 0.2);

  /** The data of one scale in its usual folder, such as {@code tpch-0.1}, under {@code root}. */
  public static TpchData under(Path root, double scale) {
    return new TpchData(root.toAbsolutePath().resolve("tpch-" + label(scale)), scale);
  }

  /** A scale as people write it: 10, not 10.0. */
  public static String label(double scale) {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  public static List<String> tableNames() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  public Path folder(String table) {
    return directory.resolve(table);
  }

  public boolean isWritten(String table) {
    return Files.exists(folder(table).resolve("_SUCCESS"));
  }

  public List<String> missingTables() {
    return tableNames().stream().filter(table -> !isWritten(table)).toList();
  }

  public void write(SparkSession spark, String table) {
    int files = (int) Math.max(1, Math.ceil(scale * FILES_PER_SCALE.getOrDefault(table, 0.0)));
    double scaleFactor = scale;
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, files).boxed().toList(), files)
            .flatMap(part -> rows(TpchTable.getTable(table), scaleFactor, part, files));
    spark
        .createDataFrame(rows, schema(TpchTable.getTable(table)))
        .write()
        .mode(SaveMode.Overwrite)
        .parquet(folder(table).toString());
  }

  public void registerViews(SparkSession spark) {
    for (String table : tableNames()) {
      spark
          .read()
          .option(DataSource.GLOB_PATHS_KEY(), false)
          .parquet(folder(table).toString())
          .createOrReplaceTempView(table);
    }
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    return Iterators.transform(
        table.createGenerator(scale, part, parts).iterator(),
        entity -> RowFactory.create(columns.stream().map(c -> value(c, entity)).toArray()));
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }

  private static StructType schema(TpchTable<?> table) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : table.getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    return schema;
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DOUBLE -> DataTypes.createDecimalType(12, 2);
      case VARCHAR -> DataTypes.StringType;
    };
  }
}
