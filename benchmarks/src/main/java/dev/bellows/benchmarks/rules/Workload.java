package dev.bellows.benchmarks.rules;

import dev.bellows.settings.Switch;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A query that one rule is meant for, and the settings that turn the rule on and off. */
public enum Workload {
  DYNAMIC_FILTERS(Switch.DYNAMIC_FILTERS, Sql.STAR, Sql.NO_BROADCAST),
  DEFAULT_POLICY(
      "Execution policy",
      "executionPolicy",
      "all-at-once",
      "prioritize-utilization",
      Sql.STAR,
      Sql.NO_BROADCAST),
  PHASED_POLICY(
      "Execution policy", "executionPolicy", "all-at-once", "phased", Sql.STAR, Sql.NO_BROADCAST),
  // Dynamic filters would make up for much of the poor order.
  JOIN_ORDER(
      Switch.JOIN_ORDER,
      """
      select carrier, region, sum(amount), max(delay) from sales join shipments using (sale_id)
      join customers using (customer_id) join items using (item_id)
      where brand = 'brand 7' and category = 'category 3' group by all""",
      Map.of(Switch.DYNAMIC_FILTERS.key(), "false")),
  // What else the buyers of a brand bought. As written, it pairs all sales of each customer first.
  JOIN_ORDER_FAN_OUT(
      Switch.JOIN_ORDER,
      """
      select other.category, sum(later.amount) from sales earlier join sales later using (customer_id)
      join items other on later.item_id = other.item_id join items own on earlier.item_id = own.item_id
      where own.brand = 'brand 7' and earlier.day_id < 90 and later.day_id between 90 and 179 group by all""",
      Map.of(Switch.DYNAMIC_FILTERS.key(), "false")),
  FIFTY_TABLES(Switch.JOIN_ORDER, Sql.WIDE, Map.of()),
  // The engine always hashes, so this one takes an aggregate that stays on Spark.
  HASH_JOIN(
      Switch.HASH_JOIN,
      """
      select region, avg(make_ym_interval(0, int(item_id % 12))) from sales join customers using (customer_id)
      where day_id < 90 group by all""",
      Map.of(
          "spark.bellows.fallback",
          "query",
          "spark.sql.autoBroadcastJoinThreshold",
          "-1",
          // Spark does not count the bytes of vectored reads.
          "parquet.hadoop.vectored.io.enabled",
          "false")),
  // CTE reuse would share the scan too.
  SCAN_ONCE(
      Switch.SCAN_ONCE,
      """
      select 'revenue', day_id, sum(amount) from sales where units > 0 group by all union all
      select 'by phone', day_id, sum(amount) from sales where channel = 'phone' group by all union all
      select 'in bulk', day_id, sum(amount) from sales where units > 7 group by all union all
      select 'largest', day_id, max(amount) from sales where channel = 'web' and units = 1 group by all""",
      Map.of(Switch.CTE_REUSE.key(), "false")),
  CTE_REUSE(Switch.CTE_REUSE, Sql.GROWTH, Map.of()),
  MATERIALIZATION(
      "CTE materialization", "materialization.location", "", "store", Sql.GROWTH, Map.of()),
  ADAPTIVE_AGGREGATION(
      Switch.ADAPTIVE_AGGREGATION,
      """
      select count(*), max(spent) from (
        select sum(amount) spent from sales where day_id < 180
        group by customer_id, item_id having sum(units) > 9)""",
      Map.of()),
  EXACT_PARTITIONING(
      Switch.EXACT_PARTITIONING,
      """
      select channel, count(*) from (
        select channel, amount > avg(amount) over (partition by channel, customer_id) above
        from (select /*+ repartition(channel) */ * from sales where day_id < 45))
      where above group by all""",
      Map.of()),
  BLOOM_INDEX(
      Switch.BLOOM_INDEX, "select * from requests where request_id = md5('1234')", Map.of());

  private static final String PREFIX = "spark.bellows.optimizer.";

  private final String rule;
  private final String key;
  private final String off;
  private final String on;
  private final String sql;

  @SuppressWarnings("ImmutableEnumChecker") // Map.of makes it.
  private final Map<String, String> common;

  Workload(Switch rule, String sql, Map<String, String> common) {
    this(rule.title(), rule.key().substring(PREFIX.length()), "false", "true", sql, common);
  }

  Workload(String rule, String key, String off, String on, String sql, Map<String, String> common) {
    this.rule = rule;
    this.key = PREFIX + key;
    this.off = off;
    this.on = on;
    this.sql = sql;
    this.common = common;
  }

  /** Its name in {@code explain()}. */
  public String rule() {
    return rule;
  }

  public String sql() {
    return sql;
  }

  public Map<String, String> withRule() {
    return with(on);
  }

  public Map<String, String> withoutRule() {
    return with(off);
  }

  private Map<String, String> with(String value) {
    Map<String, String> settings = new HashMap<>(common);
    settings.put(key, value);
    return settings;
  }

  /** The name on the command line and in reports. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static final class Sql {
    /** As where the dimensions are too large for one. */
    static final Map<String, String> NO_BROADCAST =
        Map.of("spark.sql.autoBroadcastJoinThreshold", "-1");

    static final String STAR =
        """
        select category, segment, sum(amount), sum(units) from sales join customers using (customer_id)
        join items using (item_id) join calendar using (day_id)
        where month = '2025-03' and region = 'region 4' group by all""";

    static final String GROWTH =
        """
        with monthly as (
          select region, item_id % 500 shelf, day_id div 30 period, sum(amount) revenue
          from sales join customers using (customer_id) where day_id < 180 group by all)
        select now.region, max(now.revenue - before.revenue) from monthly now join monthly before
          on now.region = before.region and now.shelf = before.shelf and now.period = before.period + 1
        where now.period > 0 and before.period < 5 group by all""";

    static final String WIDE =
        "select count(*) from (select %s from customers where segment = 0) %s where i49.brand = 'brand 7'"
            .formatted(
                each("hash(customer_id, #) & 65535 k#", ", "),
                each("join items i# on k# = i#.item_id", " "));

    private Sql() {}

    private static String each(String template, String separator) {
      return IntStream.range(1, 50)
          .mapToObj(n -> template.replace("#", String.valueOf(n)))
          .collect(Collectors.joining(separator));
    }
  }
}
