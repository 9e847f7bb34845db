package dev.bellows.interop;

import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** What differs between versions of Spark in the filters pushed to Parquet. */
public final class ParquetFilterShim {
  private ParquetFilterShim() {}

  public static ParquetFilters parquetFilters(
      MessageType schema, SQLConf conf, boolean caseSensitive, RebaseSpec calendar) {
    return new ParquetFilters(
        schema,
        conf.parquetFilterPushDownDate(),
        conf.parquetFilterPushDownTimestamp(),
        conf.parquetFilterPushDownDecimal(),
        conf.parquetFilterPushDownStringPredicate(),
        conf.parquetFilterPushDownInFilterThreshold(),
        caseSensitive,
        calendar,
        Option.empty());
  }
}
