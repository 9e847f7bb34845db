package dev.bellows.scan;

import dev.bellows.interop.ParquetFilterShim;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.LogicalInverseRewriter;
import org.apache.parquet.filter2.statisticslevel.StatisticsFilter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;

/** The filters by which Spark's reader would skip row groups. */
record PushedFilters(List<Filter> filters) implements Serializable {
  Predicate<BlockMetaData> groupFilter(
      FileMetaData file, boolean caseSensitive, String calendarMode) {
    if (filters.isEmpty()) {
      return group -> true;
    }
    ParquetFilters converter =
        ParquetFilterShim.parquetFilters(
            file.getSchema(),
            SQLConf.get(),
            caseSensitive,
            DataSourceUtils.datetimeRebaseSpec(file.getKeyValueMetaData()::get, calendarMode));
    List<FilterPredicate> tests =
        filters.stream()
            .flatMap(filter -> Scala.optional(converter.createFilter(filter)).stream())
            // Parquet's test of bounds refuses a NOT.
            .map(LogicalInverseRewriter::rewrite)
            .toList();
    return group ->
        tests.stream().noneMatch(test -> StatisticsFilter.canDrop(test, group.getColumns()));
  }
}
