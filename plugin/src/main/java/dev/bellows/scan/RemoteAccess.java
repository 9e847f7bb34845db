package dev.bellows.scan;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Shim;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.LogicalInverseRewriter;
import org.apache.parquet.filter2.statisticslevel.StatisticsFilter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.util.SerializableConfiguration;

/**
 * What a task needs to fetch a file table's row groups: the job's Hadoop settings, which hold its
 * credentials, and the filters by which Spark's reader would skip some.
 */
record RemoteAccess(Broadcast<SerializableConfiguration> hadoop, List<Filter> filters)
    implements Serializable {
  static RemoteAccess of(FileSourceScanExec scan) {
    var settings =
        scan.relation()
            .sparkSession()
            .sessionState()
            .newHadoopConfWithOptions(scan.relation().options());
    return new RemoteAccess(
        scan.sparkContext()
            .broadcast(
                new SerializableConfiguration(settings),
                Scala.tag(SerializableConfiguration.class)),
        scan.conf().parquetFilterPushDown() ? Scala.list(scan.pushedDownFilters()) : List.of());
  }

  StoredFile file(URI location) {
    return new HadoopFile(new Path(location), hadoop.value().value());
  }

  Predicate<BlockMetaData> groupFilter(
      FileMetaData file, boolean caseSensitive, String calendarMode) {
    ParquetFilters converter =
        Shim.parquetFilters(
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
