package dev.bellows.scan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** Every {@link TableFormat}. */
public final class TableFormats {
  /** The first that knows a table takes it. Delta's tables would pass for folders. */
  private static final List<TableFormat> ALL =
      List.of(new DeltaTableFormat(), new FolderTableFormat(), new IcebergTableFormat());

  private TableFormats() {}

  /** Whether the plan reads a table's log, and not its rows. */
  public static boolean isLog(LogicalPlan leaf) {
    return ALL.stream().anyMatch(format -> format.isLog(leaf));
  }

  /** See {@link TableFormat#plan}. */
  public static Optional<SparkPlan> plan(LogicalPlan read) {
    return first(format -> format.plan(read));
  }

  static <T> Optional<T> first(Function<TableFormat, Optional<T>> question) {
    for (TableFormat format : ALL) {
      Optional<T> answer = question.apply(format);
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }
}
