package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageType;

/**
 * Some row groups and columns of a Parquet file, as a file of their own. The chunks keep their
 * places, and the footer tells of nothing else, so a reader never meets the holes between them.
 *
 * @param leaves the positions of the wanted columns among the leaves of the schema
 * @param doubted those of them whose statistics are left out
 */
record SparseCopy(
    Footer footer, MessageType schema, List<BlockMetaData> groups, BitSet leaves, BitSet doubted) {
  /** A request costs about as much as this many bytes more in another. */
  private static final int MAX_GAP_BYTES = 64 << 10;

  /** Longer ranges are cut, so that several connections share them and little heap is held. */
  private static final int MAX_RANGE_BYTES = 4 << 20;

  record Range(long start, int length) {}

  /** What must be fetched besides the footer's tail. */
  List<Range> ranges() {
    List<ColumnChunkMetaData> chunks =
        groups.stream()
            .flatMap(group -> leaves.stream().mapToObj(group.getColumns()::get))
            .sorted(Comparator.comparingLong(ColumnChunkMetaData::getStartingPos))
            .toList();
    List<Range> ranges = new ArrayList<>();
    long start = 0;
    long end = 0;
    for (ColumnChunkMetaData chunk : chunks) {
      if (end == 0 || chunk.getStartingPos() - end > MAX_GAP_BYTES) {
        cut(start, end, ranges);
        start = chunk.getStartingPos();
      }
      end = Math.max(end, chunk.getStartingPos() + chunk.getTotalSize());
    }
    cut(start, end, ranges);
    return ranges;
  }

  byte[] newFooter() throws IOException {
    FileMetaData file = footer.raw();
    if (file.isSetEncryption_algorithm()) {
      throw new UnsupportedPlanException("an encrypted Parquet file");
    }
    BitSet kept = leaves.isEmpty() ? firstColumn() : leaves;
    Set<Long> firstRows =
        groups.stream().map(BlockMetaData::getRowIndexOffset).collect(Collectors.toSet());
    List<RowGroup> chosen = new ArrayList<>();
    long row = 0;
    for (RowGroup group : file.getRow_groups()) {
      if (group.getNum_rows() > 0 && firstRows.contains(row)) {
        chosen.add(narrow(group, kept));
      }
      row += group.getNum_rows();
    }
    file.setRow_groups(chosen);
    file.setNum_rows(chosen.stream().mapToLong(RowGroup::getNum_rows).sum());
    file.setSchema(
        narrow(file.getSchema().iterator(), IntStream.iterate(0, i -> i + 1).iterator(), kept));
    if (file.isSetColumn_orders()) {
      file.setColumn_orders(kept.stream().mapToObj(file.getColumn_orders()::get).toList());
    }
    return Footer.write(file);
  }

  private void cut(long start, long end, List<Range> ranges) {
    long last = Math.min(end, footer.fileLength() - footer.tail().remaining());
    for (long position = start; position < last; position += MAX_RANGE_BYTES) {
      ranges.add(new Range(position, (int) Math.min(MAX_RANGE_BYTES, last - position)));
    }
  }

  /** A file must have a column, though a count of its rows reads none. */
  private BitSet firstColumn() {
    BitSet first = new BitSet();
    first.set(0, new MessageType("", schema.getType(0)).getPaths().size());
    return first;
  }

  private RowGroup narrow(RowGroup group, BitSet kept) {
    doubted.stream().forEach(leaf -> group.getColumns().get(leaf).getMeta_data().unsetStatistics());
    group.setColumns(kept.stream().mapToObj(group.getColumns()::get).toList());
    group.unsetSorting_columns();
    for (var chunk : group.getColumns()) {
      chunk.getMeta_data().unsetBloom_filter_offset();
      chunk.unsetColumn_index_offset();
      chunk.unsetColumn_index_length();
      chunk.unsetOffset_index_offset();
      chunk.unsetOffset_index_length();
    }
    return group;
  }

  /** The schema is stored as a list, each group before its fields. */
  private static List<SchemaElement> narrow(
      Iterator<SchemaElement> elements, Iterator<Integer> leafNumbers, BitSet kept) {
    SchemaElement element = elements.next();
    if (element.isSetType()) {
      return kept.get(leafNumbers.next()) ? List.of(element) : List.of();
    }
    List<SchemaElement> tree = new ArrayList<>(List.of(element));
    int fields = 0;
    for (int i = 0; i < element.getNum_children(); i++) {
      fields += tree.addAll(narrow(elements, leafNumbers, kept)) ? 1 : 0;
    }
    element.setNum_children(fields);
    return fields == 0 ? List.of() : tree;
  }
}
