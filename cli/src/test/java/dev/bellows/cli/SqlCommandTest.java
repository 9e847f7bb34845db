package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlCommandTest {
  private static final String TOTALS =
      "select shop, sum(amount) as total from sales group by shop order by shop";
  private static final String TOTALS_CSV = "shop,total\n0,2103.75\n1,2021.25\n2,2062.50\n";

  @TempDir static Path data;
  @TempDir Path scratch;

  @BeforeAll
  static void writeSales() {
    bellows(
            "sql",
            """
            insert overwrite directory '%s' using parquet
            select id, cast(id %% 3 as int) shop, cast(id * 1.25 as decimal(12, 2)) amount,
              id / 7 weight
            from range(0, 100, 1, 2)
            """
                .formatted(data.resolve("sales")))
        .succeeded();
  }

  @Test
  void answersNativelyInATable() {
    Invocation run = bellows("sql", "--data", data, "--explain", TOTALS).succeeded();
    assertThat(run.out())
        .startsWith(
            """
            +----+-------+
            |shop|total  |
            +----+-------+
            |0   |2103.75|
            |1   |2021.25|
            |2   |2062.50|
            +----+-------+
            """)
        .contains("Bellows");
    assertThat(run.err()).contains("fully native").hasLineCount(1);
  }

  @Test
  void printsTheSubstraitPlansWithTheValuesOfSubqueries() {
    String query = "select count(*) from sales where id < (select max(id) from sales)";

    assertThat(bellows("sql", "--data", data, "--explain", "--substrait", query).succeeded().out())
        .contains(
            "# Substrait plan 1 of ",
            "# Table 0: FileScan parquet",
            "urn: \"extension:io.substrait:functions_comparison\"",
            "name: \"lt:any_any\"",
            "i64: 99");
  }

  @Test
  void saysWhatStayedOnSpark() {
    String query = "select histogram_numeric(id, 5) from sales";
    assertThat(bellows("sql", "--data", data, query).succeeded().err())
        .containsPattern("Stayed on Spark: .*the aggregate histogram_numeric");
  }

  @Test
  void runsAFileSavedOnWindows() throws IOException {
    String script =
        "\uFEFF-- totals; by shop\nSET spark.bellows.fuse=never;\n"
            + "create temp view totals as %s;\n\nselect * from totals;\n".formatted(TOTALS);
    Path file = Files.writeString(scratch.resolve("a b.sql"), script.replace("\n", "\r\n"));
    assertThat(bellows("sql", "--data", data, "-f", file, "--format", "csv").succeeded().out())
        .isEqualTo("key,value\nspark.bellows.fuse,never\n" + TOTALS_CSV);
  }

  @Test
  void namesAndPathsStayText() throws IOException {
    Path odd = Files.createDirectories(scratch.resolve("it's [1] {a,b}* %20"));
    try (Stream<Path> files = Files.list(data.resolve("sales"))) {
      Path part = files.filter(f -> f.toString().endsWith(".parquet")).findFirst().orElseThrow();
      Files.copy(part, odd.resolve("my `first`.half?.parquet"));
    }
    Invocation run =
        bellows(
            "sql",
            "--data=" + odd,
            "--table=a.b c=" + odd,
            "--format=csv",
            "select count(id) n from `my ``first``.half?` join `a.b c` using (id)");
    assertThat(run.succeeded().out()).isEqualTo("n\n50\n");
  }

  @Test
  void csvAndJsonKeepEveryValue() {
    String query =
        """
        select 'a,"b"' t, '' t, null n, 1.50 d, x'00ff' b, array(1, 2) a, date'1582-10-10' day,
          timestamp_ntz'2020-01-02 03:04:05.123456' at
        """;
    assertThat(bellows("sql", "--format", "csv", query).succeeded().out())
        .isEqualTo(
            """
            t,t,n,d,b,a,day,at
            "a,""b\""","",,1.50,00FF,"[1, 2]",1582-10-10,2020-01-02 03:04:05.123456
            """);
    assertThat(bellows("sql", "--format", "json", query).succeeded().out())
        .isEqualTo(
            """
            {"t":"a,\\"b\\"","t":"","n":null,"d":1.50,"b":"AP8=","a":[1,2],"day":"1582-10-10",\
            "at":"2020-01-02T03:04:05.123456"}
            """);
  }

  @Test
  void csvGivesASpreadsheetNoFormula() {
    assertThat(
            bellows("sql", "--format=csv", "select '=1+1' `@a`, -5 n, 'a=b' t").succeeded().out())
        .isEqualTo("'@a,n,t\n'=1+1,-5,a=b\n");
  }

  @Test
  void saysWhenRowsAreLeftOut() {
    Invocation run =
        bellows("sql", "--max-rows=2", "--format=csv", "from range(2); from range(3)").succeeded();
    assertThat(run.out()).isEqualTo("id\n0\n1\nid\n0\n1\n");
    assertThat(run.err()).containsOnlyOnce("more rows than the 2 shown");
  }

  @Test
  void compareReportsBothTimesAndAllowsWhatSparkLeavesOpen() {
    String script =
        TOTALS
            + "; select shop, avg(weight) from sales group by shop"
            + "; select id, shop from sales order by shop desc limit 5 offset 1"
            + "; select id from sales limit 3";
    Invocation run = bellows("sql", "--data", data, "--compare", script).succeeded();
    assertThat(run.out().lines().filter(line -> line.startsWith("Spark ")))
        .hasSize(4)
        .allMatch(line -> line.matches("Spark .* s, Bellows .* s: .*x. The answers are equal."));
  }

  @Test
  void compareFailsOnADifferenceAndKeepsCsvClean() {
    Invocation run =
        bellows("sql", "--compare", "--no-warm-up", "--format=csv", "select uuid() limit 1")
            .failed(1, "The answers differ: row 1 is", "random values");
    assertThat(run.out()).hasLineCount(2);
  }

  @Test
  void compareRunsSideEffectsOnce() {
    String script =
        """
        create table log (id long) using parquet location '%s';
        insert into log values (1);
        with one as (select 2) insert into log select * from one;
        from range(3, 4) insert into log select id;
        execute immediate 'insert into log values (4)';
        select id from log order by id
        """
            .formatted(scratch.resolve("log"));
    Invocation run =
        bellows(
            "sql",
            "--compare",
            "--format=csv",
            "--conf=spark.sql.warehouse.dir=" + scratch,
            script);
    assertThat(run.succeeded().out()).isEqualTo("id\n1\n2\n3\n4\n");
    assertThat(run.err()).contains("Not compared").containsOnlyOnce("The answers are equal.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          selec 1                                 | PARSE_SYNTAX_ERROR
          select * from nowhere                   | TABLE_OR_VIEW_NOT_FOUND
          select amont from sales                 | Did you mean one of the following? [`amount`
          select sum(amount / shop) from sales    | DIVIDE_BY_ZERO
          set spark.bellows.fuse=often; from sales | spark.bellows.fuse
          """)
  void aBadStatementStopsTheScriptWithOneMessage(String sql, String message) {
    Invocation run =
        bellows("sql", "--data", data, "select 'before';\n" + sql + ";\nselect 'after'")
            .failed(1, "the SQL, line 2: ", message);
    assertThat(run.out()).contains("before").doesNotContain("after");
    assertThat(run.err()).doesNotContain("Exception", "+- ");
  }

  @ParameterizedTest
  @CsvSource({
    "spark.bellows.fuse, often",
    "spark.bellows.enabled, maybe",
    "spark.bellows.memory, lots",
    "spark.sql.shuffle.partitions, many"
  })
  void aBadSettingIsNamed(String key, String value) {
    bellows("sql", "--data", data, "--conf", key + "=" + value, TOTALS).failed(1, key, value);
  }

  @Test
  void aMissingOrUnreadableFileIsNamed() throws IOException {
    Path missing = scratch.resolve("missing");
    bellows("sql", "-f", missing).failed(1, missing + ": no such file or folder");
    bellows("sql", "--data", missing, "from t").failed(1, missing + ": no such file or folder");
    bellows("sql", "--table", "t=" + missing, "from t").failed(1, missing + ": no such file");
    bellows("sql", "-f", scratch).failed(1, "is a folder");
    bellows("sql", "--data", scratch, "from t").failed(1, "holds no .parquet file");
    bellows("sql", "--data", data.resolve("sales"), "from t").failed(1, "use --table");
    bellows("sql", "from t").failed(1, "TABLE_OR_VIEW_NOT_FOUND", "--table NAME=PATH");

    Path wide = Files.writeString(scratch.resolve("wide.sql"), "select 1", UTF_16);
    bellows("sql", "-f", wide).failed(1, "is not UTF-8");
    bellows("sql", "--table", "t=" + wide, "from t").failed(1, "cannot read " + wide);
  }
}
