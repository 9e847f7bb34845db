package dev.bellows.engine.sql;

import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spells a read of Parquet splits, with as few scans as keep them apart where they differ. */
final class ParquetSql {
  private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[]");

  /** Those of one scan. */
  private final List<ParquetSplit> splits;

  private final Set<List<Integer>> doubted;

  private ParquetSql(List<ParquetSplit> splits) {
    this.splits = splits;
    doubted =
        splits.stream().flatMap(split -> split.doubted().stream()).collect(Collectors.toSet());
  }

  /** A query that gives these columns, under their names, from the splits in order. */
  static String write(List<ParquetSplit> splits, List<Sql> columns) {
    List<String> scans = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= splits.size(); end++) {
      if (end == splits.size() || !readTogether(splits.get(start), splits.get(end))) {
        scans.add(new ParquetSql(splits.subList(start, end)).scan(columns));
        start = end;
      }
    }
    if (scans.isEmpty()) {
      List<String> nulls =
          columns.stream()
              .map(column -> Sql.cast("NULL", column.type()) + " AS " + column)
              .toList();
      return SqlWriter.selectList(nulls) + " WHERE false";
    }
    return SqlWriter.unionAll(scans);
  }

  private static boolean readTogether(ParquetSplit first, ParquetSplit other) {
    return first.isAllRows()
        && other.isAllRows()
        && first.layout().equals(other.layout())
        && IntStream.range(0, first.columns().size())
            .allMatch(i -> isSameSource(first.columns().get(i), other.columns().get(i)));
  }

  private static boolean isSameSource(ParquetSplit.Column one, ParquetSplit.Column other) {
    return one instanceof ParquetSplit.Fixed
        ? other instanceof ParquetSplit.Fixed
        : one.equals(other);
  }

  private String scan(List<Sql> columns) {
    ParquetSplit first = splits.get(0);
    List<String> selected =
        IntStream.range(0, columns.size())
            .mapToObj(i -> source(i, columns.get(i).type()) + " AS " + columns.get(i))
            .toList();
    String files = splits.stream().map(ParquetSql::path).collect(Collectors.joining(", "));
    String positions =
        IntStream.range(0, first.layout().names().size())
            .mapToObj(position -> "p" + position)
            .collect(Collectors.joining(", "));
    boolean hasFloats = columns.stream().anyMatch(column -> column.type().holdsFloats());
    return SqlWriter.selectList(selected)
        + (" FROM read_parquet([" + files + "], hive_partitioning = false")
        // Only so does DuckDB plan with the row counts and bounds of all files, not of the first.
        + (splits.size() > 1 ? ", union_by_name = true" : "")
        + (hasFloats ? ", can_have_nan = true" : "")
        + (") AS file(" + positions + ")")
        + (first.isAllRows() ? "" : " WHERE " + isWanted(first));
  }

  private String source(int column, ValueType type) {
    ParquetSplit.Column first = splits.get(0).columns().get(column);
    if (!(first instanceof ParquetSplit.Fixed)) {
      return stored(first, type, 0);
    }
    List<Sql> values =
        splits.stream()
            .map(split -> Sql.of(((ParquetSplit.Fixed) split.columns().get(column)).value()))
            .toList();
    return values.stream().distinct().count() == 1
        ? values.get(0).text()
        : "list_extract([" + Sql.join(", ", values) + "], CAST(file_index AS BIGINT) + 1)";
  }

  /** {@code depth} counts the lists around the value. */
  private String stored(ParquetSplit.Column column, ValueType type, int depth) {
    if (column instanceof ParquetSplit.Stored stored) {
      return Sql.cast(field(stored, depth), type).text();
    }
    if (column instanceof ParquetSplit.Presence presence) {
      return "(" + field(presence.struct(), depth) + " IS NOT NULL)";
    }
    if (column instanceof ParquetSplit.Elements list) {
      return list.element() instanceof ParquetSplit.Stored
          ? stored(list.list(), type, depth)
          : each(field(list.list(), depth), list.element(), type, depth + 1);
    }
    if (column instanceof ParquetSplit.Entries map) {
      return each("map_entries(" + field(map.map(), depth) + ")", map.entry(), type, depth + 1);
    }
    if (column instanceof ParquetSplit.Fields struct) {
      List<ValueType> types = ((ValueType.Struct) type).parts();
      List<String> fields =
          IntStream.range(0, types.size())
              .mapToObj(i -> stored(struct.fields().get(i), types.get(i), depth))
              .toList();
      return "(CASE WHEN "
          + field(struct.struct(), depth)
          + " IS NOT NULL THEN "
          + Sql.struct(fields)
          + " END)";
    }
    return Sql.of(((ParquetSplit.Fixed) column).value()).text();
  }

  private String each(String list, ParquetSplit.Column element, ValueType type, int depth) {
    return "list_transform(%s, lambda e%d: %s)"
        .formatted(list, depth, stored(element, ((ValueType.Sequence) type).element(), depth));
  }

  private String field(ParquetSplit.Stored stored, int depth) {
    List<Integer> path = stored.path();
    String text = depth == 0 ? "p" + path.get(0) : "e" + depth;
    for (int position : path.subList(depth == 0 ? 1 : 0, path.size())) {
      text = "struct_extract_at(" + text + ", " + (position + 1) + ")";
    }
    // DuckDB knows nothing of what TRY gives, and so can neither skip nor answer by statistics.
    return depth == 0
            && doubted.stream().anyMatch(leaf -> Collections.indexOfSubList(leaf, path) == 0)
        ? "TRY(" + text + ")"
        : text;
  }

  private static String isWanted(ParquetSplit split) {
    List<String> tests = new ArrayList<>();
    long first = split.isWholeFile() ? 0 : split.firstRow();
    if (first > 0) {
      tests.add("file_row_number >= " + first);
    }
    if (!split.isWholeFile()) {
      long gaps = split.skipped().stream().mapToLong(gap -> gap.end() - gap.first()).sum();
      tests.add("file_row_number < " + (first + split.rows() + gaps));
    }
    for (ParquetSplit.Rows gap : split.skipped()) {
      tests.add("(file_row_number < " + gap.first() + " OR file_row_number >= " + gap.end() + ")");
    }
    if (!split.deleted().isEmpty()) {
      // One bit more, which stands for every row past the last deleted one.
      int bits = split.deleted().length();
      byte[] mask = new byte[bits / Byte.SIZE + 1];
      split.deleted().stream().forEach(row -> mask[row >> 3] |= (byte) (0x80 >> (row & 7)));
      tests.add(
          "get_bit(CAST(from_hex('"
              + HexFormat.of().formatHex(mask)
              + "') AS BIT), CAST(least(greatest(file_row_number - "
              + (first + ", 0), " + bits + ") AS INTEGER)) = 0"));
    }
    return String.join(" AND ", tests);
  }

  // DuckDB takes every path for a glob.
  private static String path(ParquetSplit split) {
    String path = split.file().toString();
    String escaped = GLOB_CHARACTER.matcher(path).replaceAll("[$0]");
    if (!escaped.equals(path) && path.contains("\\")) {
      throw new UnsupportedPlanException("a path with both a backslash and a glob character");
    }
    return Sql.quote(escaped);
  }
}
