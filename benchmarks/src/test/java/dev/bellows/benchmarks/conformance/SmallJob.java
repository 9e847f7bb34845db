package dev.bellows.benchmarks.conformance;

import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** An application that knows nothing of Bellows. It prints two plans and their answers. */
public final class SmallJob {
  private SmallJob() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.range(100).write().parquet(args[0]);
      for (String aggregate : new String[] {"sum(id)", "max(id)"}) {
        Dataset<Row> result = spark.read().parquet(args[0]).selectExpr(aggregate);
        System.out.println(aggregate + " = " + result.collectAsList());
        result.explain();
      }
    }
  }
}
