package dev.bellows.change;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A seeded table and commands that change it, with %s for its name. New rows come from the view
 * {@code numbers}, whose column {@code k} counts from 0.
 */
final class History {
  static final int NUMBERS = 600;

  private final Random random;
  private final TableFormat format;
  private final boolean isDelta;
  private final boolean mayRename;

  /** The value of each column but {@code id}, in terms of a hash {@code h}. */
  private final Map<String, String> columns = new LinkedHashMap<>();

  private final List<Supplier<String>> pending = new ArrayList<>();
  private int commands;

  History(TableFormat format, long seed) {
    this.format = format;
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    isDelta = format instanceof DeltaTables;
    mayRename = !isDelta || random.nextBoolean();
    columns.put("n", "nullif(int(h % 11), 10)");
    columns.put("p", "element_at(array('a', 'b c', 'é/=', '', NULL), int(h % 5) + 1)");
    columns.put("s", "IF(h % 7 = 0, NULL, repeat('ü', int(h % 3) * 20) || md5(string(h)))");
    columns.put("m", "CAST((h % 1000 - 500) * 1e17BD / 7 AS DECIMAL(24, 2))");
    columns.put(
        "t",
        "IF(h % 6 = 0, NULL, named_struct('x', IF(h % 97 = 1, double('NaN'), h % 100 / 4D + 1), 'at', timestamp_millis(h % 9999999999)))");
    columns.put("a", "IF(h % 4 = 0, NULL, array(int(h % 9), NULL))");
  }

  String definition() {
    List<String> properties = new ArrayList<>();
    if (isDelta) {
      for (String feature : List.of("ChangeDataFeed", "DeletionVectors", "RowTracking")) {
        properties.add("'delta.enable%s' = '%s'".formatted(feature, random.nextBoolean()));
      }
      properties.add("'delta.autoOptimize.optimizeWrite' = '%s'".formatted(random.nextInt(4) == 0));
      properties.add(
          "'delta.columnMapping.mode' = '%s'".formatted(mayRename ? any("name", "id") : "none"));
    } else {
      properties.add("'format-version' = '%s'".formatted(any("2", "3")));
      for (String command : List.of("merge", "update", "delete")) {
        properties.add(
            "'write.%s.mode' = '%s'".formatted(command, any("copy-on-write", "merge-on-read")));
      }
    }
    String partitions = isDelta ? any("", "p") : any("", "p", "bucket(3, id)", "truncate(200, id)");
    return "(id BIGINT NOT NULL, n INT, p STRING, s STRING, m DECIMAL(24, 2), t STRUCT<x: DOUBLE, at: TIMESTAMP>, a ARRAY<INT>) USING %s "
        + (partitions.isEmpty() ? "" : "PARTITIONED BY (" + partitions + ")")
        + " TBLPROPERTIES ("
        + String.join(", ", properties)
        + ")";
  }

  /** The first is an append. After it, each kind comes once before any comes again. */
  String next() {
    if (commands++ == 0) {
      return "INSERT INTO %s " + rows("k", "k % 5 > 0");
    }
    if (pending.isEmpty()) {
      pending.addAll(
          List.of(
              this::append,
              this::merge,
              this::merge,
              this::update,
              this::delete,
              this::changeSchema,
              this::compact));
      Collections.shuffle(pending, random);
    }
    return pending.remove(0).get();
  }

  private String append() {
    return random.nextInt(4) == 0
        ? "INSERT OVERWRITE %s " + rows("k", "k % 4 > 0")
        : "INSERT INTO %s " + rows("k + " + commands * NUMBERS, "k % 3 = 0");
  }

  private String merge() {
    List<String> clauses = new ArrayList<>();
    maybe(clauses, "WHEN MATCHED AND c.n < " + random.nextInt(4) + " THEN DELETE");
    maybe(
        clauses, "WHEN MATCHED AND old.n > c.n THEN UPDATE SET n = 100 DIV (old.n - c.n), p = c.p");
    maybe(clauses, "WHEN MATCHED " + any("", "AND c.p <> 'a'") + " THEN UPDATE SET *");
    if (clauses.isEmpty() || random.nextInt(4) > 0) {
      clauses.add("WHEN NOT MATCHED " + any("", "AND c.n > 2") + " THEN INSERT *");
    }
    if (random.nextInt(3) == 0) {
      clauses.add(
          "WHEN NOT MATCHED BY SOURCE AND old.n = %d THEN %s"
              .formatted(random.nextInt(10), any("DELETE", "UPDATE SET n = old.n + 1")));
    }
    return "MERGE INTO %s old USING ("
        + rows("k", "k % " + any("2", "3", "41", "5", "67") + " = 0")
        + ") c ON old.id = c.id "
        + String.join(" ", clauses);
  }

  private String update() {
    return "UPDATE %s SET "
        + any("n = n + 1", "t.x = t.x + 1, p = 'b c'", "a = array(n), m = NULL", "n = int(60 / n)")
        + " WHERE n > 0 AND "
        + condition();
  }

  private String delete() {
    return "DELETE FROM %s WHERE n < 4 AND " + condition();
  }

  private String condition() {
    return any("id % 3 = 1", "p = 'a'", "t.x > 12", "id BETWEEN 100 AND 400", "a IS NULL");
  }

  private String changeSchema() {
    String name = "c" + commands;
    String last =
        columns.keySet().stream().filter(each -> each.matches("s|c.*")).findFirst().orElse("");
    if (mayRename && !last.isEmpty() && random.nextBoolean()) {
      if (random.nextBoolean()) {
        columns.remove(last);
        return "ALTER TABLE %s DROP COLUMN " + last;
      }
      Map<String, String> before = new LinkedHashMap<>(columns);
      columns.clear();
      before.forEach((column, value) -> columns.put(column.equals(last) ? name : column, value));
      return "ALTER TABLE %s RENAME COLUMN " + last + " TO " + name;
    }
    columns.put(name, "date_add(DATE'2020-01-01', nullif(int(h % 50), 7))");
    return "ALTER TABLE %s ADD COLUMN " + name + " DATE";
  }

  private String compact() {
    return any(format.compactions().toArray(String[]::new));
  }

  private String rows(String id, String condition) {
    return "SELECT id, %s FROM (SELECT %s AS id, pmod(xxhash64(k, %d), 1000000000000000) AS h FROM numbers WHERE %s)"
        .formatted(
            columns.entrySet().stream()
                .map(column -> column.getValue() + " AS " + column.getKey())
                .collect(Collectors.joining(", ")),
            id,
            random.nextInt(),
            condition);
  }

  private void maybe(List<String> clauses, String clause) {
    if (random.nextBoolean()) {
      clauses.add(clause);
    }
  }

  private String any(String... options) {
    return options[random.nextInt(options.length)];
  }
}
