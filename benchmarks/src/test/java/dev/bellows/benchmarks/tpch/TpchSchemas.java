package dev.bellows.benchmarks.tpch;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** For tests that plan the queries and need no rows. */
public final class TpchSchemas {
  private TpchSchemas() {}

  public static StructType of(SparkSession spark, String table) {
    return TpchTables.generate(spark, table, 1).schema();
  }
}
