package dev.bellows.programs;

import dev.bellows.TypedText;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What one run gave.
 *
 * @param schemas the data frame's and its optimized plan's, which a write would store, or those in
 *     the files
 * @param parts the rows of each file in the order of their names, or else all in one
 */
record Result(Set<String> schemas, List<Part> parts) {
  /** {@code task} is the number of the partition that was written. */
  record Part(int task, List<Row> rows) {}

  static Result of(Dataset<Row> frame, List<Row> rows) {
    return new Result(
        Set.of(
            TypedText.ofSchema(frame.schema()),
            "optimized " + TypedText.ofSchema(frame.queryExecution().optimizedPlan().schema())),
        List.of(new Part(0, rows)));
  }

  List<Row> rows() {
    return parts.stream().flatMap(part -> part.rows().stream()).toList();
  }
}
