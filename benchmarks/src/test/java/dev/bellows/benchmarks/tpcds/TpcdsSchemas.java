package dev.bellows.benchmarks.tpcds;

import io.trino.tpcds.Table;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** For tests that plan the queries and need no rows. */
public final class TpcdsSchemas {
  private TpcdsSchemas() {}

  public static StructType of(SparkSession spark, String table) {
    return TpcdsTables.generate(spark, Table.getTable(table), 1).schema();
  }
}
