package dev.bellows.write;

import dev.bellows.pages.PageLayout;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetOutputFormat;

/** The sizes that the user's Parquet options ask for. */
record FileLayout(long rowGroupBytes, PageLayout pages) {
  /** The options that these sizes, the codec and the commit protocol honour. */
  private static final Set<String> HONOURED =
      Set.of(
          ParquetOutputFormat.BLOCK_SIZE,
          ParquetOutputFormat.PAGE_SIZE,
          ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT,
          ParquetOutputFormat.ENABLE_DICTIONARY,
          ParquetOutputFormat.DICTIONARY_PAGE_SIZE,
          ParquetOutputFormat.JOB_SUMMARY_LEVEL);

  private static final List<String> FOR_READERS =
      List.of("parquet.read.", "parquet.filter.", "parquet.hadoop.vectored.");

  static FileLayout of(Configuration conf) {
    return new FileLayout(
        ParquetOutputFormat.getLongBlockSize(conf),
        new PageLayout(
            ParquetOutputFormat.getPageSize(conf),
            Math.max(
                1,
                conf.getInt(
                    ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT,
                    ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT)),
            ParquetOutputFormat.getEnableDictionary(conf)
                ? ParquetOutputFormat.getDictionaryPageSize(conf)
                : 0));
  }

  static boolean ignores(String option) {
    return option.startsWith("parquet.")
        && !option.startsWith(ParquetOutputFormat.COMPRESSION)
        && FOR_READERS.stream().noneMatch(option::startsWith)
        && !HONOURED.contains(option);
  }
}
