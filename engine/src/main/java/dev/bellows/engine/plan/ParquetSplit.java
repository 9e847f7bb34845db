package dev.bellows.engine.plan;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * A run of rows in one Parquet file.
 *
 * @param firstRow counted from the start of the file, or {@link #WHOLE_FILE}
 * @param rows how many are read, with the deleted ones and without the skipped ones
 * @param skipped gaps within the run, which need not be read
 * @param omitted if the file is a partial copy, the rows of the original that it lacks. A row's
 *     <b>position</b> is its number in the original.
 * @param deleted the positions of rows to leave out, unless a column is {@link IsDeleted}
 * @param columns where each column comes from. A read takes as many of the first as it has.
 * @param doubted the paths to stored fields whose statistics must not be used
 * @param finiteInstants the paths to stored timestamps in UTC that hold no value that the engine
 *     takes for infinity
 */
public record ParquetSplit(
    Path file,
    Layout layout,
    long firstRow,
    long rows,
    List<Rows> skipped,
    List<Rows> omitted,
    BitSet deleted,
    List<Column> columns,
    Set<List<Integer>> doubted,
    Set<List<Integer>> finiteInstants) {
  public static final long WHOLE_FILE = -1;

  /**
   * The top level of a file's schema. Files are read together only if their layouts are equal.
   *
   * @param names the stored columns, in order
   * @param types any text that differs when the stored types do
   */
  public record Layout(List<String> names, String types) {}

  /** Up to and without {@code end}, counted from the start of the file. */
  public record Rows(long first, long end) {}

  /** The source of one column. */
  public sealed interface Column {}

  /**
   * The column at this position of the layout, and then the field at each further position within
   * it.
   */
  public record Stored(List<Integer> path) implements Column {}

  /** Whether a stored struct is not null. */
  public record Presence(Stored struct) implements Column {}

  /** A stored list. The paths in {@code element} start at each of its elements. */
  public record Elements(Stored list, Column element) implements Column {}

  /** A stored map. The paths in {@code entry} start at each pair of a key and a value. */
  public record Entries(Stored map, Column entry) implements Column {}

  /** A stored struct within a list or map, with these fields. */
  public record Fields(Stored struct, List<Column> fields) implements Column {}

  /** One value for all rows, such as a partition value. */
  public record Fixed(Constant value) implements Column {}

  /** One value for the rows in which a stored struct is not null, and null for the others. */
  public record FixedWithin(Stored struct, Constant value) implements Column {}

  /** The position of the row, plus this. */
  public record Position(long offset) implements Column {}

  /** Whether the row is deleted, as a boolean or a number. */
  public record IsDeleted() implements Column {}

  /** A stored value, or where that is null another. */
  public record StoredOr(Stored stored, Column otherwise) implements Column {}

  public boolean isWholeFile() {
    return firstRow == WHOLE_FILE;
  }

  public boolean dropsRows() {
    return !deleted.isEmpty() && !columns.contains(new IsDeleted());
  }

  public boolean usesPositions() {
    return !deleted.isEmpty()
        || columns.stream()
            .map(column -> column instanceof StoredOr either ? either.otherwise() : column)
            .anyMatch(Position.class::isInstance);
  }

  public boolean usesRowNumbers() {
    return !isWholeFile() || usesPositions();
  }
}
