package dev.bellows.scan;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.schema.Type;

/** Tells the engine of some row groups of a file. */
final class Splits {
  /** The engine finds rows and files by these, and a stored column would hide them. */
  private static final List<String> RESERVED_NAMES = List.of("file_row_number", "file_index");

  /** The leaves whose statistics may mislead, and those whose bounds show only finite instants. */
  record Bounds(List<Leaf> doubted, List<Leaf> finiteInstants) {}

  private Splits() {}

  /** {@code whole} if the file has no other rows. */
  static ParquetSplit inPlace(
      Path file,
      StoredColumns columns,
      List<Group> groups,
      boolean whole,
      Slice slice,
      Bounds bounds)
      throws IOException {
    long first = groups.get(0).firstRow();
    return split(
        file,
        columns,
        whole ? ParquetSplit.WHOLE_FILE : first,
        groups,
        gaps(first, groups),
        List.of(),
        slice,
        bounds);
  }

  /** The copy holds these groups and no others. */
  static ParquetSplit copied(
      Path copy, StoredColumns columns, List<Group> groups, Slice slice, Bounds bounds)
      throws IOException {
    return split(
        copy, columns, ParquetSplit.WHOLE_FILE, groups, List.of(), gaps(0, groups), slice, bounds);
  }

  private static List<ParquetSplit.Rows> gaps(long first, List<Group> groups) {
    List<ParquetSplit.Rows> gaps = new ArrayList<>();
    long end = first;
    for (Group group : groups) {
      if (group.firstRow() > end) {
        gaps.add(new ParquetSplit.Rows(end, group.firstRow()));
      }
      end = group.firstRow() + group.rows();
    }
    return gaps;
  }

  private static ParquetSplit split(
      Path file,
      StoredColumns columns,
      long firstRow,
      List<Group> groups,
      List<ParquetSplit.Rows> skipped,
      List<ParquetSplit.Rows> omitted,
      Slice slice,
      Bounds bounds)
      throws IOException {
    List<Type> stored = columns.schema().getFields();
    List<String> names = stored.stream().map(Type::getName).toList();
    if (names.stream().anyMatch(name -> RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT)))) {
      throw new UnsupportedPlanException("a column named one of " + RESERVED_NAMES);
    }
    List<ParquetSplit.Column> sources = new ArrayList<>(columns.all());
    sources.add(new ParquetSplit.Fixed(new Constant(ValueType.Simple.STRING, slice.fileName())));
    return new ParquetSplit(
        file,
        new ParquetSplit.Layout(names, stored.toString()),
        firstRow,
        groups.stream().mapToLong(Group::rows).sum(),
        skipped,
        omitted,
        slice.deletedRows().isEmpty()
            ? new BitSet()
            : slice.deletedRows().get().load(groups.stream().map(Group::parsed).toList()),
        sources,
        paths(bounds.doubted(), columns),
        paths(bounds.finiteInstants(), columns));
  }

  private static Set<List<Integer>> paths(List<Leaf> leaves, StoredColumns columns) {
    return leaves.stream().map(leaf -> columns.pathOf(leaf.names())).collect(Collectors.toSet());
  }
}
