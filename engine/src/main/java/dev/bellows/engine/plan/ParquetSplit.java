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
 * @param deleted rows to leave out, counted from the start of the run
 * @param columns where each column of the read comes from
 * @param doubted the paths to stored fields whose statistics must not be used
 */
public record ParquetSplit(
    Path file,
    Layout layout,
    long firstRow,
    long rows,
    List<Rows> skipped,
    BitSet deleted,
    List<Column> columns,
    Set<List<Integer>> doubted) {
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

  public boolean isWholeFile() {
    return firstRow == WHOLE_FILE;
  }

  public boolean isAllRows() {
    return isWholeFile() && deleted.isEmpty();
  }
}
