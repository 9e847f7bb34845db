package dev.bellows;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionsTest {
  @BeforeAll
  static void tables() {
    table(
        "sides",
        """
        SELECT * FROM VALUES
          (true, 0Y, 0S, 0, 0L, 0.0F, 0.0D, '', X'', DATE'1970-01-01', TIMESTAMP'1970-01-01 00:00:00', TIMESTAMP_NTZ'1970-01-01 00:00:00'),
          (false, -7Y, 300S, -50000, 5000000000L, -0.0F, -0.0D, 'a_c%', X'00FF', DATE'0001-01-01', TIMESTAMP'0001-01-01 01:02:03.000004', TIMESTAMP_NTZ'0001-01-01 01:02:03'),
          (true, 127Y, 32767S, 2147483647, 9223372036854775807L, float('NaN'), double('NaN'), 'é😀\\nz', X'80', DATE'9999-12-31', TIMESTAMP'9999-12-31 10:00:00', TIMESTAMP_NTZ'9999-12-31 23:59:59.999999'),
          (false, -128Y, -32768S, -2147483648, -9223372036854775808L, float('-inf'), double('inf'), 'abc\\\\', X'61', DATE'1582-10-10', TIMESTAMP'2024-03-10 03:30:00', TIMESTAMP_NTZ'2024-03-10 02:30:00'),
          (true, 3Y, -2S, 7, -3L, 1.1F, -2.675D, 'Abc', X'6162', DATE'2024-02-29', TIMESTAMP'1969-12-31 15:59:59.999999', TIMESTAMP_NTZ'1969-12-31 23:59:59.999999'),
          (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
        AS t(z, y, h, i, l, f, d, s, x, dt, ts, ntz)""");
    table(
        "pairs",
        """
        SELECT a.*, b.z z2, b.y y2, b.h h2, b.i i2, b.l l2, b.f f2, b.d d2, b.s s2, b.x x2, b.dt dt2,
          b.ts ts2, b.ntz ntz2
        FROM sides a CROSS JOIN sides b""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*",
        "z AND z2, z OR z2, NOT z, z < z2, z <=> z2, CAST(z AS INT)",
        "y < y2, h <= h2, i > i2, l >= l2, f = f2, f < f2, d = d2, d > d2, d <=> d2",
        "s < s2, s = s2, x < x2, x = x2, dt < dt2, ts < ts2, ntz >= ntz2",
        "ts > TIMESTAMP'2024-03-10 03:00:00', ntz = TIMESTAMP_NTZ'2024-03-10 02:30:00', dt < DATE'1582-10-15', x = X'00FF'",
        "d + d2, d - d2, d * d2, -d, abs(d), f + f2, f * f2, -f, d + double('NaN'), d * -0.0D, f - 1.1F",
        "i IN (0, 7, NULL), s NOT IN ('', 'Abc'), d IN (0.0D, double('NaN')), i IN (i2, 7)",
        "i IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL), s IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', '')",
        "coalesce(i, i2, 5), IF(z, s, s2), CASE WHEN z THEN l WHEN z2 THEN l2 END, s IS NULL",
        "CAST(y AS BIGINT), CAST(l AS DOUBLE), CAST(l AS FLOAT), CAST(i AS FLOAT), CAST(f AS DOUBLE), CAST(l AS STRING), CAST(l AS DECIMAL(21,2))",
        "year(dt), month(dt), day(dt), quarter(dt), date_add(dt, y), date_add(dt, h2), datediff(dt, dt2)",
        "sqrt(d), greatest(i, i2, 3), least(s, s2), greatest(dt, dt2), least(z, z2), y & y2, i | i2, l ^ l2, shiftright(i, 33), shiftright(l, 5)",
        "round(CAST(h / 16 AS DECIMAL(9,4)), 2), round(CAST(y AS DECIMAL(3,0)), 2), round(CAST(y / 2 AS DECIMAL(4,1)))",
        "l div 7, i div -3, y div 2, pmod(l, 7), pmod(i, 1000), pmod(y, 63Y), pmod(y, 100Y)",
        "s || s2 || '', length(s), upper(s), lower(s), trim(' ' || s || '\\t '), ltrim('  ' || s), rtrim(s || '  ')",
        "s LIKE '_bc', s LIKE '%_%z', s LIKE 'a\\\\_c\\\\%', s LIKE '%\\\\\\\\', s LIKE '__\\nz', s LIKE 'a#_%' ESCAPE '#', s LIKE '%b%c%'",
        "startswith(s, s2), endswith(s, s2), contains(s, s2), s LIKE 'a%', s LIKE '%z'",
        "substring(s, 0, 2), substring(s, 2), substring(s, 2, 1), substring(s, 9, 3), substring(s, 1, 0)"
      })
  void areExactOnEdgeValues(String columns) {
    assertThatQuery("SELECT " + columns + " FROM pairs").onlyIn(STAGED).isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y + y2, h - h2, i + i2, l + l2, l - l2, y * y2, h * h2, i * i2, l * l2",
        "CAST(l AS INT), CAST(i AS SMALLINT), CAST(h AS TINYINT)",
        "d / d2, i / i2, l % l2, y % y2, l div l2",
        "sum(l), sum(i), sum(y), avg(i)"
      })
  void wrapOrGiveNullNativelyWithAnsiOff(String columns) {
    assertThatQuery("SELECT " + columns + " FROM pairs WHERE i > 0 OR i2 = 0")
        .ansi(false)
        .onlyIn(STAGED)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y + y2",
        "i + 1 > 5",
        "sum(i + 1)",
        "l * l2",
        "-i",
        "abs(l)",
        "d / d2",
        "i % i2",
        "l div l2",
        "CAST(l AS INT)",
        "CAST(d AS INT)",
        "CAST(i AS DECIMAL(5,1))",
        "sum(IF(l > 0, l, 0))"
      })
  void raiseSparksErrorWithAnsiOn(String column) {
    assertThatQuery("SELECT " + column + " FROM pairs")
        .ansi(true)
        .onlyIn(STAGED)
        .agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-i",
        "abs(l)",
        "CAST(d AS INT)",
        "CAST(d AS DECIMAL(14,7))",
        "CAST(i AS DECIMAL(5,1))"
      })
  void replayRareOverflowWithAnsiOff(String column) {
    assertThatQuery("SELECT " + column + " FROM pairs").ansi(false).onlyIn(STAGED).isReplayed();
  }

  /** The engine's optimizer reasons most boldly about columns without nulls. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT h * h IS NULL FROM extremes",
        "SELECT count(h * h), count(i + 1) FROM extremes",
        "SELECT i FROM (SELECT i, h * h AS square FROM extremes ORDER BY i LIMIT 9) WHERE square IS NOT NULL",
        "SELECT i FROM extremes WHERE -i < 0",
        "SELECT i FROM extremes WHERE -d < double('NaN')"
      })
  void areNotOptimizedAway(String query) {
    table(
        "extremes",
        """
        SELECT /*+ COALESCE(1) */ i, CAST(i * 1e28BD AS DECIMAL(38,0)) AS h, d
        FROM VALUES (1, 1D), (-2147483648, -1D), (2147483647, double('NaN')) AS t(i, d)""");
    for (boolean ansi : new boolean[] {true, false}) {
      assertThatQuery(query)
          .ansi(ansi)
          .onlyIn(STAGED)
          .agrees(outcome -> assertThat(outcome.report().fragments()).isPositive());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CASE WHEN i2 <> 0 THEN d / i2 END FROM pairs",
        "SELECT IF(abs(CAST(i AS BIGINT)) < 100, i * 1000, 0) FROM pairs",
        "SELECT i2 <> 0 AND 100 / i2 > 1 FROM pairs",
        "SELECT i FROM pairs WHERE i2 <> 0 AND 100 / i2 > 1",
        "SELECT coalesce(i, 1 % y2) FROM pairs WHERE i IS NOT NULL",
        "SELECT sum(100 % i) FILTER (WHERE i <> 0) FROM pairs",
        "SELECT i % -1 FROM pairs",
        "SELECT CAST(d AS INT), CAST(d AS DECIMAL(5,2)) FROM pairs WHERE d < 1"
      })
  void neverFailOnARowThatSparkSkips(String query) {
    assertThatQuery(query)
        .ansi(true)
        .onlyIn(STAGED)
        .succeeds(outcome -> assertThat(outcome.report().fallbacks()).isEmpty());
  }
}
