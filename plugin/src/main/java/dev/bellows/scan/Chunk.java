package dev.bellows.scan;

import com.google.common.collect.Range;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/**
 * One column of one row group.
 *
 * @param parsed as Spark's reader sees it
 * @param raw as it is stored, and as the engine sees it
 */
record Chunk(ColumnChunkMetaData parsed, ColumnMetaData raw) {
  Range<Long> bytes() {
    return Range.closedOpen(
        parsed.getStartingPos(), parsed.getStartingPos() + parsed.getTotalSize());
  }

  boolean claimsOnlyNulls() {
    return raw.isSetStatistics()
        && raw.getStatistics().isSetNull_count()
        && raw.getStatistics().getNull_count() == raw.getNum_values();
  }
}
