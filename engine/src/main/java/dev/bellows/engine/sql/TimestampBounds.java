package dev.bellows.engine.sql;

import dev.bellows.engine.plan.ValueType;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Whether DuckDB may skip row groups of a query by the bounds of a timestamp. It keeps them through
 * a cast, but not through the faster spelling of {@link ParquetSql}.
 */
final class TimestampBounds {
  private boolean areUseful;

  /** Takes the condition of a filter or a join over these columns. */
  void note(String condition, List<Sql> columns) {
    areUseful |=
        columns.stream()
            .filter(column -> column.type() == ValueType.Simple.TIMESTAMP)
            .anyMatch(column -> Pattern.compile("\\b" + column + "\\b").matcher(condition).find());
  }

  boolean areUseful() {
    return areUseful;
  }
}
