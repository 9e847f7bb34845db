package dev.bellows.scan;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/** A row group, in both of the forms that a {@link Chunk} has. */
record Group(BlockMetaData parsed, RowGroup raw) {
  /** Counted from the start of the file. */
  long firstRow() {
    return parsed.getRowIndexOffset();
  }

  long rows() {
    return parsed.getRowCount();
  }

  /** As it is parsed, but with no statistics for these leaves. */
  BlockMetaData withoutStatistics(List<Leaf> leaves) {
    List<ColumnChunkMetaData> chunks = new ArrayList<>(parsed.getColumns());
    for (Leaf leaf : leaves) {
      ColumnChunkMetaData chunk = chunks.get(leaf.position());
      chunks.set(
          leaf.position(),
          ColumnChunkMetaData.get(
              chunk.getPath(),
              leaf.type(),
              chunk.getCodec(),
              chunk.getEncodingStats(),
              chunk.getEncodings(),
              Statistics.getBuilderForReading(leaf.type()).build(),
              chunk.getFirstDataPageOffset(),
              chunk.getDictionaryPageOffset(),
              chunk.getValueCount(),
              chunk.getTotalSize(),
              chunk.getTotalUncompressedSize()));
    }
    BlockMetaData group = new BlockMetaData();
    group.setRowCount(rows());
    chunks.forEach(group::addColumn);
    return group;
  }

  Chunk chunk(Leaf leaf) {
    return new Chunk(
        parsed.getColumns().get(leaf.position()),
        raw.getColumns().get(leaf.position()).getMeta_data());
  }
}
