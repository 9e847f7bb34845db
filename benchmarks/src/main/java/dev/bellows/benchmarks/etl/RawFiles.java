package dev.bellows.benchmarks.etl;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * Two weeks of a shop's click stream as JSON lines, and its users and products as CSV exports.
 * Every value is a hash of its row's number, so the same size always gives the same files.
 */
record RawFiles(SparkSession spark, long events) {
  private static final int EVENTS_PER_USER = 30;
  private static final int PRODUCTS = 20_000;

  /** About 100 MB of JSON. */
  private static final int EVENTS_PER_FILE = 250_000;

  void writeUsers(String folder) {
    writeCsv(
        folder,
        spark.sql(
            """
            select id as user_id,
              concat('Surname', pmod(xxhash64(id, 1), 5000), ', Name', pmod(xxhash64(id, 2), 900))
                as name,
              concat(if(id % 7 = 0, ' User', 'user'), id, '@',
                elt(int(pmod(xxhash64(id, 3), 3)) + 1, 'example.com', 'Example.org', 'example.net'))
                as email,
              elt(int(pmod(xxhash64(id, 4), 9)) + 1,
                'US', 'US', 'us', 'DE', 'GB', 'FR', 'IN', 'br', null) as country,
              if(pmod(xxhash64(id, 5), 200) = 0, 'n/a',
                date_format(date_add(date '2022-01-01', int(pmod(xxhash64(id, 6), 1096))),
                  'dd/MM/yyyy')) as signed_up,
              if(pmod(xxhash64(id, 7), 5) = 0, 'premium', 'free') as plan
            from range(0, :users, 1, 1)
            """
                .replace(":users", String.valueOf(users()))));
  }

  void writeProducts(String folder) {
    writeCsv(
        folder,
        spark.sql(
            """
            select concat('SKU-', id) as sku,
              concat('Product ', id, ', size ', pmod(xxhash64(id, 1), 12)) as title,
              concat(
                elt(int(pmod(xxhash64(id, 2), 6)) + 1,
                  'Home', 'Garden', 'Books', 'Toys', 'Sport', 'Music'),
                ' > Shelf ', pmod(xxhash64(id, 3), 10)) as category,
              concat('$', format_number(pmod(xxhash64(id, 4), 120000) * 0.01 + 1, 2)) as cost
            from range(0, :products, 1, 1)
            """
                .replace(":products", String.valueOf(PRODUCTS))));
  }

  /** One event in 50 is delivered twice, one in 1,000 is cut short, and some have no user. */
  void writeEvents(String folder) {
    spark
        .sql(
            """
            with visits as (
              select id, (id + pmod(xxhash64(id, 1), 6)) div 8 as visit
              from range(0, :events, 1, :files)),
            clicks as (
              select id, visit,
                -- The lesser of two draws, so that some users and products are busier than others.
                least(pmod(xxhash64(visit, 2), :users), pmod(xxhash64(visit, 3), :users)) as user_id,
                least(pmod(xxhash64(id, 4), :products), pmod(xxhash64(id, 5), :products)) as product,
                unix_millis(timestamp '2025-01-06 00:00:00Z')
                  + pmod(xxhash64(visit, 6), 14 * 86400000)
                  + (id - visit * 8) * 90000 + pmod(xxhash64(id, 7), 60000) as millis,
                case pmod(xxhash64(id, 8), 10)
                  when 0 then 'purchase' when 1 then 'add_to_cart' when 2 then 'add_to_cart'
                  when 3 then 'search' else 'page_view' end as type,
                int(pmod(xxhash64(visit, 9), 4)) + 1 as device,
                explode(sequence(0, if(pmod(xxhash64(id, 10), 50) = 0, 1, 0))) as delivery
              from visits),
            lines as (
              select id, to_json(named_struct(
                'event_id', md5(string(id)),
                'type', type,
                'occurred_at', timestamp_millis(millis),
                'received_ms', millis + pmod(xxhash64(id, 11), 2000) + delivery * 300000,
                'user', named_struct(
                  'id', if(pmod(xxhash64(visit, 12), 25) = 0, null, user_id),
                  'locale', elt(int(user_id % 3) + 1, 'en-US', 'de-DE', 'fr-FR')),
                'device', named_struct(
                  'os', elt(device, 'Windows', 'iOS', 'Linux', 'Android'),
                  'user_agent', concat(elt(device,
                    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/',
                    'Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) Mobile Safari/',
                    'Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/',
                    'Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Mobile Chrome/'),
                    120 + user_id % 12, '.0')),
                'page', named_struct('url', concat('https://shop.example.com/',
                  if(type = 'search', 'search', concat('products/', product)),
                  elt(int(pmod(xxhash64(visit, 13), 5)) + 1, '', '', '?utm_source=mail',
                    '?utm_source=search&utm_medium=cpc', '?ref=app&utm_source=social'))),
                'items', if(type = 'purchase',
                  transform(sequence(0, pmod(xxhash64(id, 14), 4)), n -> named_struct(
                    'sku', concat('SKU-', (product + n * 31) % :products),
                    'quantity', pmod(xxhash64(id, n, 15), 3) + 1,
                    'price', pmod(xxhash64(id, n, 16), 150000) * 0.01 + 1)),
                  null)), map('timeZone', 'UTC')) as line
              from clicks)
            select if(pmod(xxhash64(id, 17), 1000) = 0, left(line, 150), line) from lines
            """
                .replace(":events", String.valueOf(events))
                .replace(":files", String.valueOf((events - 1) / EVENTS_PER_FILE + 1))
                .replace(":users", String.valueOf(users()))
                .replace(":products", String.valueOf(PRODUCTS)))
        .write()
        .mode(SaveMode.Overwrite)
        .text(folder);
  }

  private long users() {
    return events / EVENTS_PER_USER + 1;
  }

  private static void writeCsv(String folder, Dataset<Row> rows) {
    rows.write()
        .mode(SaveMode.Overwrite)
        .option("header", true)
        .option("ignoreLeadingWhiteSpace", false)
        .csv(folder);
  }
}
