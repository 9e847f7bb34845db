package dev.bellows.benchmarks.etl;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** The job as a suite. Its scale is the events in millions, and its queries are its steps. */
public record Etl() implements Suite {
  @Override
  public String name() {
    return "etl";
  }

  @Override
  public String title() {
    return "ETL";
  }

  @Override
  public String queryNoun() {
    return "step";
  }

  @Override
  public List<Query> queries() {
    return Arrays.stream(EtlStep.values()).map(step -> new Query(step.table())).toList();
  }

  @Override
  public List<String> tableNames() {
    return List.of("users", "products", "events");
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    RawFiles files = new RawFiles(spark, Math.round(data.scale() * 1_000_000));
    String folder = data.folder(table).toString();
    switch (table) {
      case "users" -> files.writeUsers(folder);
      case "products" -> files.writeProducts(folder);
      case "events" -> files.writeEvents(folder);
      default -> throw new IllegalArgumentException("the job reads no table " + table);
    }
  }
}
