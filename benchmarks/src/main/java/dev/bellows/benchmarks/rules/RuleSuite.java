package dev.bellows.benchmarks.rules;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A shop's warehouse. At scale 1 it has 80 million sales, loaded day by day over two years. */
public record RuleSuite() implements Suite {
  static final int LOOK_UP_FILES = 1000;

  @Override
  public String name() {
    return "rules";
  }

  @Override
  public String title() {
    return "The optimizer's rules";
  }

  @Override
  public List<Query> queries() {
    return Stream.of(Workload.values()).map(workload -> new Query(workload.toString())).toList();
  }

  @Override
  public List<String> tableNames() {
    return List.of("sales", "shipments", "customers", "items", "calendar", "requests");
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    long sales = Math.round(80e6 * data.scale());
    long customers = sales / 40;
    String rows =
        switch (table) {
          case "sales" ->
              """
          select id sale_id, int(id * 730 div %1$d) day_id, pmod(xxhash64(id, 1), %2$d) customer_id,
            pmod(hash(id, 2), 100000) item_id, 1 + pmod(hash(id, 3), 9) units,
            cast(pmod(hash(id, 4), 50000) / 100 as decimal(12, 2)) amount,
            if(pmod(hash(id, 5), 20) > 0, 'web', 'phone') channel
          from range(0, %1$d, 1, 48)"""
                  .formatted(sales, customers);
          case "shipments" ->
              "select id sale_id, pmod(hash(id, 6), 14) delay, concat('carrier ', pmod(hash(id, 7), 8)) carrier from range(0, %d, 1, 16)"
                  .formatted(sales);
          case "customers" ->
              "select id customer_id, concat('region ', pmod(hash(id, 8), 12)) region, pmod(hash(id, 9), 5) segment from range(%d)"
                  .formatted(customers);
          case "items" ->
              "select int(id) item_id, concat('brand ', pmod(hash(id, 10), 200)) brand, concat('category ', id % 20) category from range(100000)";
          case "calendar" ->
              "select int(id) day_id, date_format(date_add('2024-01-01', int(id)), 'yyyy-MM') month from range(730)";
          case "requests" ->
              "select md5(string(id)) request_id, pmod(hash(id), 5000) millis, concat('/item/', pmod(hash(id, 1), 100000)) path from range(0, %d, 1, %d)"
                  .formatted(sales / 4, Math.round(LOOK_UP_FILES * Math.min(1, data.scale())));
          default -> throw new IllegalArgumentException("the workloads read no table " + table);
        };
    spark.sql(rows).write().mode(SaveMode.Overwrite).parquet(data.folder(table).toString());
  }
}
