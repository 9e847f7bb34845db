package dev.bellows.scan;

import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.parquet.schema.Type;

/** Tells the engine of some row groups of a file. They number the deleted rows as the file does. */
final class Splits {
  /** The engine finds rows and files by these, and a stored column would hide them. */
  private static final List<String> RESERVED_NAMES = List.of("file_row_number", "file_index");

  private Splits() {}

  /** {@code whole} if the file has no other rows. */
  static ParquetSplit inPlace(
      Path file,
      StoredColumns columns,
      List<Group> groups,
      boolean whole,
      Slice slice,
      List<Leaf> doubted) {
    long first = groups.get(0).firstRow();
    List<ParquetSplit.Rows> skipped = new ArrayList<>();
    long end = first;
    for (Group group : groups) {
      if (group.firstRow() > end) {
        skipped.add(new ParquetSplit.Rows(end, group.firstRow()));
      }
      end = group.firstRow() + group.rows();
    }
    BitSet deleted = slice.deletedRows().get();
    return split(
        file,
        columns,
        whole ? ParquetSplit.WHOLE_FILE : first,
        groups,
        skipped,
        deleted.isEmpty() ? deleted : deleted.get(Math.toIntExact(first), Math.toIntExact(end)),
        doubted);
  }

  /** The copy holds these groups and no others. */
  static ParquetSplit copied(
      Path copy, StoredColumns columns, List<Group> groups, Slice slice, List<Leaf> doubted) {
    BitSet deletedInFile = slice.deletedRows().get();
    BitSet deleted = new BitSet();
    long rows = 0;
    for (Group group : deletedInFile.isEmpty() ? List.<Group>of() : groups) {
      int from = Math.toIntExact(group.firstRow());
      int before = Math.toIntExact(rows);
      deletedInFile.get(from, Math.toIntExact(from + group.rows())).stream()
          .forEach(row -> deleted.set(before + row));
      rows += group.rows();
    }
    return split(copy, columns, ParquetSplit.WHOLE_FILE, groups, List.of(), deleted, doubted);
  }

  private static ParquetSplit split(
      Path file,
      StoredColumns columns,
      long firstRow,
      List<Group> groups,
      List<ParquetSplit.Rows> skipped,
      BitSet deleted,
      List<Leaf> doubted) {
    List<Type> stored = columns.schema().getFields();
    List<String> names = stored.stream().map(Type::getName).toList();
    if (names.stream().anyMatch(name -> RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT)))) {
      throw new UnsupportedPlanException("a column named one of " + RESERVED_NAMES);
    }
    return new ParquetSplit(
        file,
        new ParquetSplit.Layout(names, stored.toString()),
        firstRow,
        groups.stream().mapToLong(Group::rows).sum(),
        skipped,
        deleted,
        columns.all(),
        doubted.stream().map(leaf -> columns.pathOf(leaf.names())).collect(Collectors.toSet()));
  }
}
