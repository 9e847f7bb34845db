package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.UserDefinedType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedTest {
  private static Path folder;

  public record Point(long x, long y) {}

  /** Stored as an array. */
  public static final class PointType extends UserDefinedType<Point> {
    private static final long serialVersionUID = 1L;

    @Override
    public DataType sqlType() {
      return DataTypes.createArrayType(DataTypes.LongType, false);
    }

    @Override
    public Object serialize(Point point) {
      return new GenericArrayData(new long[] {point.x(), point.y()});
    }

    @Override
    public Point deserialize(Object stored) {
      return new Point(((ArrayData) stored).getLong(0), ((ArrayData) stored).getLong(1));
    }

    @Override
    public Class<Point> userClass() {
      return Point.class;
    }
  }

  @BeforeAll
  static void writeTables() {
    folder =
        table(
            "carts",
            """
    SELECT id, id % 7 AS k, CAST(hash(id) / 7 AS DECIMAL(30, 3)) AS price,
      CASE id % 5 WHEN 0 THEN NULL WHEN 1 THEN array() ELSE array(int(id), NULL, int(id % 3)) END AS numbers,
      IF(id % 11 = 0, NULL, transform(sequence(0, id % 4), n -> IF(n = 2, NULL, named_struct(
        'Sku', repeat('é', int(n * 9)) || id % 3, 'cost', CAST(IF(n = 1, NULL, id / 3) AS DECIMAL(25, 2)),
        'small', CAST(n AS DECIMAL(3, 1)), 'at', timestamp_seconds(id * 999), 'flags', array(n = 0, NULL),
        'weight', -0.0D * n, 'raw', binary(string(n)), 'tiny', tinyint(n), 'half', float(n / 2))))) AS items,
      CASE id % 3 WHEN 0 THEN NULL WHEN 1 THEN map() ELSE map('a', array(id), 'b', NULL, 'c' || id, array()) END AS tags,
      named_struct('days', array(array(DATE'2024-02-29'), NULL), 'n', nullif(id % 3, 0)) AS extra
    FROM range(0, 5000, 1, 2)""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM carts WHERE k < 6",
        "SELECT id, items.sku, items[0].flags, to_json(items), upper(items[0].sku), extra.days[0][0] FROM carts",
        "SELECT a.items, b.tags FROM carts a JOIN carts b ON a.id = b.id + 1",
        "SELECT numbers FROM carts WHERE k = 1 UNION ALL SELECT array(int(k)) FROM carts WHERE k = 2",
        "SELECT numbers, extra, count(*) FROM carts GROUP BY 1, 2",
        "SELECT /*+ BROADCAST(b) */ a.id, b.id FROM carts a JOIN (SELECT * FROM carts WHERE id < 9) b ON a.extra = b.extra",
        "SELECT id, posexplode_outer(numbers) FROM carts",
        "SELECT id, posexplode_outer(tags) FROM carts",
        "SELECT k, sum(item.cost), max(item.sku) FROM carts LATERAL VIEW explode(items) AS item GROUP BY k",
        "SELECT id, inline_outer(items) FROM carts",
        "SELECT id, inline(reverse(items)) FROM carts",
        "SELECT id, inline(array(extra, NULL)) FROM carts",
        "SELECT id, explode_outer(map_filter(tags, (key, value) -> key > 'a')) FROM carts",
        "SELECT id, flag FROM carts LATERAL VIEW explode(reverse(items)) AS item LATERAL VIEW posexplode(item.flags) AS place, flag",
        "SELECT id, stack(2, k, 'x', id), 1 FROM carts",
        "SELECT json_tuple(to_json(extra), 'n', 'days', 'none') FROM carts",
        "SELECT k FROM carts EXCEPT ALL SELECT id FROM carts",
        "SELECT k, sort_array(collect_list(extra.n)), sort_array(collect_list(struct(id, price))) FROM carts GROUP BY k",
        "SELECT collect_list(id), collect_set(price) FROM carts WHERE hash(id) = 1",
        "SELECT k, count(DISTINCT extra.n), size(collect_list(id) FILTER (WHERE id > 4000)), max_by(id, struct(price)) FROM carts GROUP BY k",
        "SELECT k, min_by(numbers, id), max_by(extra.n, price), min_by(id, struct(extra.n, -id)), max(struct(extra.n, price)), min_by(-0.0F * id, string(id)) FROM carts GROUP BY k",
        "SELECT id, max_by(k, price) OVER (PARTITION BY k ORDER BY id ROWS 3 PRECEDING) FROM carts",
        "SELECT * FROM (SELECT k, extra.n, price FROM carts) PIVOT (sum(price) AS total, count(*) AS n FOR n IN (1, NULL, 5))"
      })
  void runsNatively(String sql) {
    assertThatQuery(sql).onlyIn(FUSED, STAGED).isNative();
  }

  @Test
  void looksIntoStoredValuesWithoutSparksCode() {
    assertThatQuery(
            "SELECT id, size(numbers), tags['a'][0], element_at(tags, 'b') IS NULL, array_contains(numbers, 1), array_contains(items.tiny, 9Y), get(items, 3).sku, line.cost FROM carts LATERAL VIEW OUTER explode(items) AS line")
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).as(outcome.explained()).isTrue();
              assertThat(outcome.report().callbacks()).isEmpty();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "named_struct('a', k, 'a', id, 'A', named_struct('', numbers))",
        "array(NULL, NULL), named_struct('n', NULL, 'k', k)",
        "IF(k = 1, NULL, make_interval(0, int(k), 0, int(-id))), array(make_interval(0, 1, 0, 2, int(id)), NULL)",
        "map(-0.0D * k, 1, double('NaN'), 2), map(extra, k, named_struct('days', NULL, 'n', -id), NULL)",
        "array(named_struct('t', TIMESTAMP_NTZ'2024-01-01 00:00:00', 'y', INTERVAL '1' YEAR * k), NULL)",
        "array(array(array(array(array(array(array(array(array(array(struct(items)))))))))))"
      })
  void carriesUnusualValuesThroughAShuffle(String columns) {
    assertThatQuery(
            "SELECT /*+ REPARTITION(2, id) */ id, %s FROM carts WHERE id < 2500".formatted(columns))
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  @Tag("from-4.0")
  void carriesVariantsAndStructsWithoutFields() {
    carriesUnusualValuesThroughAShuffle("array(struct(), NULL), IF(k = 1, NULL, struct())");
    assertThatQuery(
            "SELECT id, to_json(v), to_json(vs) FROM (SELECT /*+ REPARTITION(2, id) */ id, parse_json(to_json(items)) AS v, array(parse_json(string(k)), NULL) AS vs FROM carts)")
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery("SELECT id, struct(parse_json(to_json(numbers))) FROM carts")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void leavesVeryDeepTypesToSpark() {
    String sql = "SELECT /*+ REPARTITION(2, id) */ id, %sk%s FROM carts WHERE id < 9";
    assertThatQuery(sql.formatted("map(1, ".repeat(24), ")".repeat(24))).onlyIn(STAGED).isNative();
    assertThatQuery(sql.formatted("array(".repeat(25), ")".repeat(25)))
        .onlyIn(STAGED)
        .staysOnSpark("a type nested more than 24 deep");
  }

  @Test
  void replaysALambdaOverALongArrayThatRowsShare() {
    LocalSpark.table(
        "shared", "SELECT sequence(id, 9000) AS many, array(id, 7) AS few FROM range(1)");
    String sql =
        "SELECT id, size(filter(%s, x -> x > id)) FROM carts CROSS JOIN shared WHERE id < 9";
    assertThatQuery(sql.formatted("few")).isNative();
    assertThatQuery(sql.formatted("many")).isReplayed();
  }

  @Test
  void boundsTheBytesThatALambdaRepeats() {
    LocalSpark.table(
        "notes",
        """
        SELECT id, 'p' || id AS prefix, sequence(id, 99) AS nums, if(id = 1, NULL, array('a', NULL)) AS short,
          array('a', repeat('x', 2000 + id)) AS texts, array(named_struct('id', id, 'name', 'n', 'tags', array('t'))) AS items
        FROM range(3)""");
    String picks = "SELECT hash(transform(nums, n -> %s[1] || n)) FROM notes";
    assertThatQuery(picks.formatted("short")).isNative();
    assertThatQuery(picks.formatted("texts")).isReplayed();
    assertThatQuery(
            """
            SELECT transform(texts, t -> transform(array(1, 2), n -> t || n)),
              transform(items, i -> transform(i.tags, t -> i.name || t)),
              transform(items, i -> transform(i.tags, t -> prefix || t))
            FROM notes ORDER BY id""")
        .onlyIn(QueryAssert.FUSED)
        .staysOnSpark("a lambda within a lambda that copies an outer value");
    assertThatQuery(
            "SELECT transform(items, i -> transform(i.tags, t -> t || i.id)) FROM notes ORDER BY id")
        .onlyIn(QueryAssert.FUSED)
        .succeeds(
            outcome -> assertThat(outcome.explained()).doesNotContain("lambda that", "Stays on"));
    assertThatQuery(
            "SELECT transform(nums, n -> array_join(texts, ',')), transform(nums, n -> array_join(short, ',')) FROM notes ORDER BY id")
        .onlyIn(QueryAssert.FUSED)
        .isNative();
  }

  @Test
  void replaysTextThatIsNotValidAtAnyDepth() {
    String broken = "named_struct('a', array(string(unhex('ff' || k))))";
    assertThatQuery(
            "SELECT hex(s.a[0]) FROM (SELECT /*+ REPARTITION(2, id) */ id, %s AS s FROM carts)"
                .formatted(broken))
        .onlyIn(STAGED)
        .isReplayed();
  }

  @Test
  void keepsTheSignOfZeroInWhatItChooses() {
    assertThatQuery(
            "SELECT id, first(array(-0.0D * k)), max_by(struct(-0.0F * k), price), last(items) FROM carts GROUP BY id")
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @Test
  void tellsConstantZerosApart() {
    String zero = "(SELECT double(min(k)) FROM carts)";
    assertThatQuery(
            """
            SELECT k * 0D, k * -0.0D, array(k, 0F), array(k, -0.0F), struct(k, map(1, array(0D))),
              struct(k, map(1, array(-0.0D))), id * %1$s, id * -%1$s FROM carts WHERE id < 9"""
                .formatted(zero))
        .onlyIn(FUSED, STAGED)
        .isNative();
    assertThatQuery(
            "SELECT max(k * 0D), max(k * -0.0D), lag(min(k), 1, -0.0D) OVER (ORDER BY id) FROM (SELECT id, double(k) AS k FROM carts WHERE id < 9) GROUP BY id")
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @Test
  void carriesUserDefinedTypes() {
    spark()
        .udf()
        .register(
            "point",
            (UDF1<Long, Point>) x -> x % 3 == 0 ? null : new Point(x, -x),
            new PointType());
    assertThatQuery(
            "SELECT id, p, array(p, NULL), struct(p) FROM (SELECT /*+ REPARTITION(2, id) */ id, point(id) AS p FROM carts)")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void movesArraysOfVeryDifferentLengths() {
    table(
        "skewed",
        "SELECT id, array_repeat(id, IF(id % 1000 = 7, 800000, 1)) AS numbers, array(repeat('x', IF(id < 30, 30000, 1))) AS texts FROM range(0, 4000, 1, 1)");
    assertThatQuery(
            "SELECT id, size(numbers), hash(numbers), hash(reverse(texts)) FROM (SELECT /*+ REPARTITION(2, id) */ id, numbers, concat(texts, texts) AS texts FROM skewed)")
        .onlyIn(STAGED)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT c.id, o.t.k = 1, coalesce(o.extra.n, 0), o.t IS NULL FROM carts c LEFT JOIN (SELECT id, extra, struct(k) AS t FROM carts WHERE id = 1 LIMIT 9) o USING (id)",
        "SELECT numbers, extra, count(items), count(DISTINCT numbers) FROM carts WHERE id < 99 GROUP BY CUBE(numbers, extra)",
        "SELECT * FROM (SELECT id, tags, extra, row_number() OVER (PARTITION BY k ORDER BY id) AS place FROM carts) WHERE place = 1",
        "SELECT a.id FROM carts a WHERE EXISTS (SELECT 1 FROM carts b WHERE a.numbers = b.numbers AND b.id % 50 = 0)"
      })
  void keepsNullsAtEachLevel(String sql) {
    assertThatQuery(sql).onlyIn(FUSED, STAGED).isNative();
  }

  @Test
  void followsAnsiBeyondTheEndOfAnArray() {
    String sql = "SELECT numbers[2], size(numbers) FROM carts";
    assertThatQuery(sql).onlyIn(STAGED).failsWith("INVALID_ARRAY_INDEX");
    assertThatQuery(sql).ansi(false).onlyIn(STAGED).isNative();
  }

  @Test
  void keepsTheOrderOfSortedRows() {
    assertThatQuery(
            "SELECT id, explode(numbers) FROM (SELECT * FROM carts ORDER BY id DESC LIMIT 3000)")
        .onlyIn(FUSED, STAGED)
        .inOrder()
        .isNative();
    assertThatQuery(
            "SELECT k, collect_list(id) FROM (SELECT * FROM carts ORDER BY price, id LIMIT 99) GROUP BY k")
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @Test
  void matchesTheFieldsOfElementsByName() {
    assertThatQuery(
            () ->
                spark()
                    .read()
                    .schema(
                        "items ARRAY<STRUCT<tiny: INT, added: ARRAY<INT>, SKU: STRING>>, gone MAP<INT, INT>")
                    .parquet(folder.toString()))
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void leavesOlderFormsOfListsToSpark() {
    LocalSpark.with(
        Map.of("spark.sql.parquet.writeLegacyFormat", "true"),
        () ->
            table(
                "older",
                "SELECT array(struct(id)) AS two, array(nullif(id, 1)) AS three FROM range(3)"));
    assertThatQuery("SELECT two FROM older").onlyIn(STAGED).isReplayed();
    assertThatQuery("SELECT three FROM older").onlyIn(STAGED).isNative();
  }

  @Test
  @Tag("long")
  void takesLongArraysUpToALimit() {
    String sql =
        "SELECT count(n), max(n) FROM carts LATERAL VIEW explode(sequence(k, %d)) AS n WHERE id < 50";
    assertThatQuery(sql.formatted(200_000)).onlyIn(FUSED).isNative();
    assertThatQuery(sql.formatted(400_000)).onlyIn(FUSED).isReplayed();
  }

  /** In Scala 2.12 a set's order follows that of the rows. */
  @Test
  void collectsASetInSparksOrder() {
    String set = "collect_set(string(id % 30))";
    assertThatQuery(
            "SELECT k, %s FROM carts GROUP BY k"
                .formatted(LocalSpark.isSpark3() ? "sort_array(" + set + ")" : set))
        .isNative();
  }
}
