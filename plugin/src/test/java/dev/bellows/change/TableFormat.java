package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** How a test names, compacts and inspects the tables of one format. It reads with plain Spark. */
interface TableFormat {
  /**
   * What the commits since the last look recorded.
   *
   * @param files the partition and statistics of each file that they added
   * @param metrics without those of time and bytes
   */
  record Commits(List<String> files, List<Map<String, String>> metrics, List<String> changes) {}

  String provider();

  /** A name that no table has. */
  String newTable();

  /** The expressions for a row's id and for the commit that last changed it, if it has them. */
  List<String> lineage(String table);

  /** Commands that compact the table {@code %s}, the later ones by the columns id and n. */
  List<String> compactions();

  Commits newCommits(String table);

  static List<String> texts(Dataset<Row> rows) {
    return rows.selectExpr("to_json(struct(*))").collectAsList().stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }

  static List<String> texts(String query) {
    return texts(spark().sql(query));
  }
}
