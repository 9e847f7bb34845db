package dev.bellows.engine.sql;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells a read of Parquet splits, with as few scans as keep them apart where they differ. */
final class ParquetSql {
  private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[]");

  /** Those of one scan. */
  private final List<ParquetSplit> splits;

  private final long firstKey;
  private final boolean keepsBounds;
  private final Set<List<Integer>> doubted;

  private ParquetSql(List<ParquetSplit> splits, long firstKey, boolean keepsBounds) {
    this.keepsBounds = keepsBounds;
    this.splits = splits;
    this.firstKey = firstKey;
    doubted =
        splits.stream().flatMap(split -> split.doubted().stream()).collect(Collectors.toSet());
  }

  /** A query that gives these columns, under their names, from the splits in order. */
  static String write(
      int input, List<ParquetSplit> splits, List<Sql> columns, boolean keepsBounds) {
    List<String> scans = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= splits.size(); end++) {
      if (end == splits.size() || !readTogether(splits.get(start), splits.get(end))) {
        scans.add(
            new ParquetSql(splits.subList(start, end), DeletionSql.key(input, start), keepsBounds)
                .scan(columns));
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
    return isNumberedAsStored(first)
        && isNumberedAsStored(other)
        && first.layout().equals(other.layout())
        && IntStream.range(0, first.columns().size())
            .allMatch(i -> isSameSource(first.columns().get(i), other.columns().get(i)));
  }

  private static boolean isNumberedAsStored(ParquetSplit split) {
    return split.isWholeFile() && (split.omitted().isEmpty() || !split.usesPositions());
  }

  /** But for constants, which may differ from file to file. */
  private static boolean isSameSource(ParquetSplit.Column one, ParquetSplit.Column other) {
    if (one instanceof ParquetSplit.StoredOr a && other instanceof ParquetSplit.StoredOr b) {
      return a.stored().equals(b.stored()) && isSameSource(a.otherwise(), b.otherwise());
    }
    return (one instanceof ParquetSplit.Fixed || one instanceof ParquetSplit.Position)
        ? one.getClass() == other.getClass()
        : one.equals(other);
  }

  private String scan(List<Sql> columns) {
    ParquetSplit first = splits.get(0);
    List<String> selected =
        IntStream.range(0, columns.size())
            .mapToObj(i -> source(ofEachSplit(i), columns.get(i).type()) + " AS " + columns.get(i))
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
        + where();
  }

  private List<ParquetSplit.Column> ofEachSplit(int column) {
    return splits.stream().map(split -> split.columns().get(column)).toList();
  }

  private String source(List<ParquetSplit.Column> ofEach, ValueType type) {
    ParquetSplit.Column first = ofEach.get(0);
    if (first instanceof ParquetSplit.Fixed) {
      return byFile(ofEach.stream().map(column -> ((ParquetSplit.Fixed) column).value()));
    } else if (first instanceof ParquetSplit.Position) {
      return "(%s + %s)"
          .formatted(
              position(),
              byFile(
                  ofEach.stream()
                      .map(column -> ((ParquetSplit.Position) column).offset())
                      .map(offset -> new Constant(ValueType.Simple.INT64, offset))));
    } else if (first instanceof ParquetSplit.IsDeleted) {
      boolean any = splits.stream().anyMatch(split -> !split.deleted().isEmpty());
      return Sql.cast(any ? isDeleted() : "false", type).text();
    } else if (first instanceof ParquetSplit.StoredOr either) {
      return "coalesce(%s, %s)"
          .formatted(
              stored(either.stored(), type, 0),
              source(
                  ofEach.stream()
                      .map(column -> ((ParquetSplit.StoredOr) column).otherwise())
                      .toList(),
                  type));
    }
    return stored(first, type, 0);
  }

  private static String byFile(Stream<Constant> constants) {
    List<Sql> values = constants.map(Sql::of).toList();
    return values.stream().distinct().count() == 1
        ? values.get(0).text()
        : "list_extract([" + Sql.join(", ", values) + "], CAST(file_index AS BIGINT) + 1)";
  }

  /** A split that omits rows is read alone, if its positions matter. */
  private String position() {
    List<String> shifts = new ArrayList<>();
    long omitted = 0;
    for (ParquetSplit.Rows gap : splits.get(0).omitted()) {
      long next = gap.first() - omitted;
      omitted += gap.end() - gap.first();
      shifts.add(0, "WHEN file_row_number >= " + next + " THEN " + omitted);
    }
    return shifts.isEmpty()
        ? "file_row_number"
        : "(file_row_number + CASE " + String.join(" ", shifts) + " ELSE 0 END)";
  }

  private String isDeleted() {
    String key = "CAST(" + firstKey + " AS BIGINT)";
    return "%s(%s, %s)"
        .formatted(
            DeletionSql.FUNCTION,
            splits.size() == 1 ? key : key + " + CAST(file_index AS BIGINT)",
            position());
  }

  /** {@code depth} counts the lists around the value. */
  private String stored(ParquetSplit.Column column, ValueType type, int depth) {
    if (column instanceof ParquetSplit.Stored stored) {
      String value = field(stored, depth);
      // The cast gives the same, but goes through a calendar and takes eight times as long as the
      // read.
      return depth == 0
              && !keepsBounds
              && splits.stream().allMatch(split -> split.finiteInstants().contains(stored.path()))
          ? "make_timestamp(epoch_us(" + value + "))"
          : Sql.cast(value, type).text();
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
    if (column instanceof ParquetSplit.FixedWithin fixed) {
      return "(CASE WHEN %s IS NOT NULL THEN %s END)"
          .formatted(field(fixed.struct(), depth), Sql.of(fixed.value()));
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

  private String where() {
    ParquetSplit split = splits.get(0);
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
    if (splits.stream().anyMatch(ParquetSplit::dropsRows)) {
      tests.add("NOT " + isDeleted());
    }
    return tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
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
