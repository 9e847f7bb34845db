package dev.bellows.benchmarks.shapes;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * At scale 1: a key with half of 20 million rows, strings of 4 MB, 1,000 columns and 10,000 files.
 */
public record Shapes() implements SqlSuite {
  private static final int COLUMNS = 1000;

  @Override
  public String name() {
    return "shapes";
  }

  @Override
  public String title() {
    return "Hard shapes";
  }

  @Override
  public List<Query> queries() {
    return Stream.of(
            "hot-key-join",
            "hot-key-window",
            "huge-strings",
            "huge-string-groups",
            "wide-sums",
            "wide-top",
            "small-files",
            "small-files-join")
        .map(Query::new)
        .toList();
  }

  @Override
  public String choices() {
    return "among " + queries();
  }

  @Override
  public List<Query> find(String text) {
    return queries().stream().filter(query -> query.name().equalsIgnoreCase(text.strip())).toList();
  }

  @Override
  public String sql(Query query, double scale) {
    return switch (query.name()) {
      case "hot-key-join" ->
          "select tier, count(*), sum(millis), max(name) from visits join accounts using (account) group by all";
      case "hot-key-window" ->
          "select count(*), sum(millis) from (select *, row_number() over (partition by account order by id) n from visits) where n % 3 = 1";
      case "huge-strings" ->
          "select id % 7, sum(length(body)), count_if(body like '%abc1%'), max(substr(body, -9)) from documents group by all";
      case "huge-string-groups" ->
          "select count(*), sum(length(body) * n) from (select body, count(*) n from documents group by body)";
      case "wide-sums" -> "select %s from wide group by id %% 10".formatted(eachColumn("sum(c#)"));
      case "wide-top" -> "select * from wide order by c7, id limit 100";
      case "small-files" -> "select millis % 10, count(*), max(path) from crumbs group by all";
      case "small-files-join" ->
          "select tier, sum(millis) from crumbs join accounts using (account) group by all";
      default -> throw new IllegalArgumentException("there is no shape " + query);
    };
  }

  @Override
  public List<String> tableNames() {
    return List.of("visits", "accounts", "documents", "wide", "crumbs");
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    long accounts = scaled(data, 4_000_000);
    String rows =
        switch (table) {
          case "visits" ->
              "select id, if(id %% 2 = 0, 1, pmod(xxhash64(id), %s)) account, pmod(hash(id), 5000) millis from range(0, %s, 1, 8)"
                  .formatted(accounts, scaled(data, 20_000_000));
          case "accounts" ->
              "select id account, id %% 5 tier, md5(string(id)) name from range(%s)"
                  .formatted(accounts);
          case "documents" ->
              "select id, repeat(md5(string(id div 2)), 131072) body from range(0, %s, 1, 8)"
                  .formatted(scaled(data, 400));
          case "wide" ->
              "select id, %s from range(0, %s, 1, 4)"
                  .formatted(eachColumn("hash(id, #) & 4095 c#"), scaled(data, 100_000));
          case "crumbs" ->
              "select pmod(xxhash64(id), %s) account, pmod(hash(id), 5000) millis, '/item/' || id path from range(0, %s, 1, %s)"
                  .formatted(accounts, scaled(data, 1_000_000), scaled(data, 10_000));
          default -> throw new IllegalArgumentException("the shapes have no table " + table);
        };
    spark.sql(rows).write().mode(SaveMode.Overwrite).parquet(data.folder(table).toString());
  }

  private static long scaled(SuiteData data, long count) {
    return (long) Math.ceil(count * data.scale());
  }

  private static String eachColumn(String template) {
    return IntStream.range(0, COLUMNS)
        .mapToObj(n -> template.replace("#", String.valueOf(n)))
        .collect(Collectors.joining(", "));
  }
}
