package dev.bellows.scan;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** The deleted rows of one file. */
interface DeletedRows {
  /**
   * Their positions in the file, which need be right only within these row groups. There is at
   * least one group, and they are in order. It runs once, on any of the task's threads.
   */
  BitSet load(List<BlockMetaData> groups) throws IOException;
}
