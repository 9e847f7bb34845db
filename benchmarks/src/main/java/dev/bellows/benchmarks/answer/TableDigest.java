package dev.bellows.benchmarks.answer;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.isnull;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/**
 * Stands for a table that is too large to pass between JVMs, whatever the order of its rows.
 *
 * @param lines for each column, and then for whole rows, a sum of the 64-bit hashes of the values
 */
public record TableDigest(long rowCount, List<AnswerRow> lines) {
  public static TableDigest of(Dataset<Row> table) {
    Map<String, Column> hashes = new LinkedHashMap<>();
    for (StructField field : table.schema().fields()) {
      Column value = table.col(field.name());
      // Spark's hash skips a null, so that (1, null) would pass for (null, 1).
      hashes.put(field.name() + " " + field.dataType().sql(), xxhash64(isnull(value), value));
    }
    hashes.put("whole rows", xxhash64(hashes.values().toArray(Column[]::new)));
    Column[] sums =
        hashes.values().stream()
            .map(hash -> sum(hash.cast("decimal(20, 0)")))
            .toArray(Column[]::new);
    Row totals = table.agg(count(lit(1)), sums).first();

    long rowCount = totals.getLong(0);
    List<AnswerRow> lines = new ArrayList<>();
    for (String part : hashes.keySet()) {
      String hashSum = "hash sum " + totals.get(lines.size() + 1);
      lines.add(AnswerRow.ofValues(List.of(part, rowCount + " rows", hashSum)));
    }
    return new TableDigest(rowCount, lines);
  }
}
