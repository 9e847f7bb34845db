package dev.bellows.benchmarks.etl;

import java.util.Locale;

/** The job's steps in order. Each makes the table of its own name, which later ones may read. */
public enum EtlStep {
  USERS(
      Sink.PARQUET,
      """
      select user_id, trim(split_part(name, ',', 1)) as surname, lower(trim(email)) as email,
        coalesce(upper(country), 'unknown') as country,
        date(try_to_timestamp(signed_up, 'dd/MM/yyyy')) as signed_up,
        plan = 'premium' as is_premium
      from raw_users
      """),

  PRODUCTS(
      Sink.PARQUET,
      """
      select sku, title, split(category, ' > ')[0] as department, category,
        cast(regexp_replace(cost, '[$,]', '') as decimal(10, 2)) as cost
      from raw_products
      """),

  PARSED(
      Sink.PARQUET,
      """
      select event_id, type, to_timestamp(occurred_at) as occurred_at,
        timestamp_millis(received_ms) as received_at, user.id as user_id,
        struct(device.os, browser(device.user_agent) as browser) as device,
        parse_url(page.url, 'PATH') as path,
        coalesce(nullif(regexp_extract(page.url, 'utm_source=([a-z]+)', 1), ''), 'direct') as source,
        items
      from raw_events
      where corrupt_line is null
      """),

  /** The first delivery of each event. */
  EVENTS(
      Sink.PARQUET_BY_DAY,
      """
      select * except (delivery), date(occurred_at) as day
      from (
        select *, row_number() over (partition by event_id order by received_at) as delivery
        from parsed)
      where delivery = 1
      """),

  /** Known users' events. A session ends after half an hour without one. */
  CLICKS(
      Sink.CACHE,
      """
      with gaps as (
        select event_id, user_id, type, occurred_at, day, device.browser, path, source,
          unix_timestamp(occurred_at) - lag(unix_timestamp(occurred_at))
            over (partition by user_id order by occurred_at, event_id) as idle_seconds
        from events
        where user_id is not null)
      select * except (idle_seconds),
        sum(if(idle_seconds <= 30 * 60, 0, 1))
          over (partition by user_id order by occurred_at, event_id) as session
      from gaps
      """),

  SESSIONS(
      Sink.PARQUET_BY_DAY,
      """
      select user_id, session, min(occurred_at) as started_at,
        unix_timestamp(max(occurred_at)) - unix_timestamp(min(occurred_at)) as seconds,
        count(*) as clicks, count_if(type = 'purchase') as purchases,
        min_by(source, struct(occurred_at, event_id)) as source, min(day) as day
      from clicks
      group by user_id, session
      """),

  FUNNEL(
      Sink.PARQUET,
      """
      select day, country, browser, count(distinct user_id) as visitors,
        count_if(type = 'page_view') as views, count_if(type = 'add_to_cart') as carts,
        count_if(type = 'purchase') as purchases
      from clicks join users using (user_id)
      group by day, country, browser
      """),

  SALES(
      Sink.PARQUET_BY_DAY,
      """
      with lines as (
        select event_id, user_id, day, inline(items) from events where type = 'purchase')
      select event_id as order_id, user_id, country, sku, category, quantity,
        quantity * price as revenue, quantity * (price - cost) as margin, day
      from lines join products using (sku) left join users using (user_id)
      """),

  /** The ten best in each category and day. */
  BESTSELLERS(
      Sink.PARQUET,
      """
      select * from (
        select day, category, sku, sum(revenue) as revenue,
          rank() over (partition by day, category order by sum(revenue) desc) as place
        from sales
        group by day, category, sku)
      where place <= 10
      """),

  CUSTOMERS(
      Sink.PARQUET,
      """
      with activity as (
        select user_id, count(*) as events, count(distinct day) as active_days,
          max(occurred_at) as last_seen
        from events group by user_id),
      spending as (
        select user_id, count(distinct order_id) as orders, sum(revenue) as revenue
        from sales group by user_id)
      select user_id, country, is_premium, events, active_days, last_seen,
        coalesce(orders, 0) as orders, coalesce(revenue, 0) as revenue,
        ntile(10) over (partition by country order by revenue desc, user_id) as decile
      from users join activity using (user_id) left join spending using (user_id)
      """),

  /** Active users by their month of signing up, and their share of those on the first day. */
  RETENTION(
      Sink.PARQUET,
      """
      with cohorts as (
        select trunc(signed_up, 'month') as cohort, day, count(distinct user_id) as active
        from events join users using (user_id)
        group by cohort, day)
      select *, round(active / first(active) over (partition by cohort order by day), 4) as share
      from cohorts
      """);

  /** Where a step's rows go. */
  enum Sink {
    PARQUET,
    PARQUET_BY_DAY,
    CACHE
  }

  final Sink sink;
  final String sql;

  EtlStep(Sink sink, String sql) {
    this.sink = sink;
    this.sql = sql;
  }

  public static EtlStep making(String table) {
    return valueOf(table.toUpperCase(Locale.ROOT));
  }

  public String table() {
    return name().toLowerCase(Locale.ROOT);
  }
}
