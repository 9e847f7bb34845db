package dev.bellows.scan;

import static org.apache.parquet.hadoop.ParquetInputFormat.BLOOM_FILTERING_ENABLED;
import static org.apache.parquet.hadoop.ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED;
import static org.apache.parquet.hadoop.ParquetInputFormat.STATS_FILTERING_ENABLED;

import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;

/** What the job has told Parquet's reader to check, and not to believe. */
record ReaderSettings(boolean verifiesPages, boolean usesStatistics, boolean usesBloomFilters)
    implements Serializable {
  static final ReaderSettings DEFAULTS = new ReaderSettings(false, true, true);

  static ReaderSettings ofSpark(Configuration hadoop, SQLConf conf) {
    return new ReaderSettings(
        verifiesPages(hadoop),
        conf.parquetFilterPushDown() && hadoop.getBoolean(STATS_FILTERING_ENABLED, true),
        hadoop.getBoolean(BLOOM_FILTERING_ENABLED, true));
  }

  /** Iceberg skips row groups by its own code, which has no switches. */
  static ReaderSettings ofIceberg(Configuration hadoop) {
    return new ReaderSettings(verifiesPages(hadoop), true, true);
  }

  private static boolean verifiesPages(Configuration hadoop) {
    return hadoop.getBoolean(PAGE_VERIFY_CHECKSUM_ENABLED, false);
  }
}
