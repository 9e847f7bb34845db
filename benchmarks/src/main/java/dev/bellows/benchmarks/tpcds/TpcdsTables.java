package dev.bellows.benchmarks.tpcds;

import com.google.common.collect.Iterators;
import io.trino.tpcds.Results;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The rows of the TPC-DS tables, with the standard's types. */
final class TpcdsTables {
  /** The generator counts sales in orders of about twelve rows. This many take about 200 MB. */
  private static final double ORDERS_PER_FILE = 400_000;

  private static final double ROWS_PER_FILE = 1_000_000;

  private TpcdsTables() {}

  static Dataset<Row> generate(SparkSession spark, Table table, double scale) {
    double perFile = table.hasChild() ? ORDERS_PER_FILE : ROWS_PER_FILE;
    int parts = (int) Math.ceil(new Scaling(scale).getRowCount(table) / perFile);
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
            .flatMap(part -> rowsAsText(table, scale, part, parts));

    StructType text = new StructType();
    List<String> casts = new ArrayList<>();
    for (Column column : table.getColumns()) {
      text = text.add(column.getName(), DataTypes.StringType);
      casts.add("cast(%s as %s) as %s".formatted(column.getName(), type(column), name(column)));
    }
    return spark.createDataFrame(rows, text).selectExpr(casts.toArray(String[]::new));
  }

  private static Iterator<Row> rowsAsText(Table table, double scale, int part, int parts) {
    Session session =
        Session.getDefaultSession()
            .withTable(table)
            .withScale(scale)
            .withParallelism(parts)
            .withChunkNumber(part);
    return Iterators.transform(
        Results.constructResults(table, session).iterator(),
        rowAndChildren -> RowFactory.create(rowAndChildren.get(0).toArray()));
  }

  /** Spark's wording of the queries is older than the standard's name for this one column. */
  private static String name(Column column) {
    return column.getName().replace("c_last_review_date_sk", "c_last_review_date");
  }

  private static String type(Column column) {
    ColumnType type = column.getType();
    return switch (type.getBase()) {
      // Spark takes a partition key for an int, and the keys that it joins with should agree.
      case IDENTIFIER -> column.getName().endsWith("_number") ? "bigint" : "int";
      case INTEGER -> "int";
      case DATE -> "date";
      case DECIMAL ->
          "decimal(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> "string";
    };
  }
}
