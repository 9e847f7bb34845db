package dev.bellows.change;

import com.google.common.collect.MapMaker;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.BlockManagerMaster;
import org.apache.spark.storage.RDDBlockId;

/** The true size of the copy that Delta makes of a merge's source before it joins. */
final class MergeSourceSize {
  /** No broadcast of a larger source is worth a look at each of its blocks. */
  private static final int MOST_PARTITIONS = 2000;

  /** A merge plans several joins with one source. */
  private static final Map<RDD<?>, Long> MEASURED = new MapMaker().weakKeys().makeMap();

  private MergeSourceSize() {}

  static boolean isCopy(RDD<InternalRow> rows) {
    return "mergeMaterializedSource".equals(rows.name()) && rows.isCheckpointed();
  }

  /** As Spark's rows. Only a copy whose blocks are within the limit is read. */
  static boolean isAtMost(RDD<InternalRow> copy, long bytes) {
    if (copy.getNumPartitions() > MOST_PARTITIONS || storedBytes(copy) > bytes) {
      return false;
    }
    // Compressed blocks tell little of their rows.
    return !copy.conf().getBoolean("spark.rdd.compress", true) || rowBytes(copy) <= bytes;
  }

  private static double storedBytes(RDD<InternalRow> copy) {
    BlockManagerMaster blocks = copy.context().env().blockManager().master();
    double bytes = 0;
    for (int partition = 0; partition < copy.getNumPartitions(); partition++) {
      bytes +=
          Scala.optional(blocks.getLocationsAndStatus(new RDDBlockId(copy.id(), partition), ""))
              .map(block -> (double) block.status().memSize() + block.status().diskSize())
              .orElse(Double.POSITIVE_INFINITY);
    }
    return bytes;
  }

  private static long rowBytes(RDD<InternalRow> copy) {
    Long known = MEASURED.get(copy);
    if (known == null) {
      RDD<Long> sizes =
          BlockRdds.map(
              copy,
              Long.class,
              rows -> {
                long bytes = 0;
                while (rows.hasNext()) {
                  bytes += rows.next() instanceof UnsafeRow row ? row.getSizeInBytes() : 1 << 30;
                }
                return List.of(bytes).iterator();
              });
      known = sizes.toJavaRDD().collect().stream().mapToLong(Long::longValue).sum();
      MEASURED.put(copy, known);
    }
    return known;
  }
}
