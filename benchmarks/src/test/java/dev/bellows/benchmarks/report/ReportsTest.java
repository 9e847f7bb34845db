package dev.bellows.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.EngineResult;
import dev.bellows.benchmarks.run.Offload;
import dev.bellows.benchmarks.run.QueryResult;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.run.Verdict;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.benchmarks.tpcds.Tpcds;
import dev.bellows.benchmarks.tpch.Tpch;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class ReportsTest {
  private static final Query Q1 = new Query("q1");
  private static final Query Q6 = new Query("q6");
  private static final Verdict EQUAL = new Verdict.Equal();
  private static final Verdict DIFFERENT = new Verdict.Different("3 rows, where Spark has 4");
  private static final Verdict UNCHECKED = new Verdict.NotCompared();
  private static final Offload NATIVE = new Offload(true, false, 1, 0, List.of());
  private static final Offload PARTLY =
      new Offload(false, false, 2, 3, List.of("Window: unsupported"));

  private static final EngineResult SPARK =
      engine(Contender.SPARK, ran(Q1, 30, UNCHECKED, null), ran(Q6, 10, UNCHECKED, null));
  private static final EngineResult DUCKDB =
      engine(Contender.DUCKDB, ran(Q1, 3, DIFFERENT, null), ran(Q6, 1, EQUAL, null));
  private static final EngineResult BELLOWS =
      engine(Contender.BELLOWS, ran(Q1, 3.5, EQUAL, NATIVE), ran(Q6, 1.5, EQUAL, PARTLY));

  @Test
  void tableHasTimesRatiosAnswersAndReasons() {
    assertThat(MarkdownReport.render(result(SPARK, DUCKDB, BELLOWS)))
        .isEqualTo(
            """
            TPC-H at scale 10: 2 cores, 14 GB for each engine.
            Seconds for one run of each query, after a warm-up at scale 0.1.

            | Query         | spark | duckdb | bellows |
            |---------------|------:|-------:|--------:|
            | q1            | 30.00 |   3.00 |    3.50 |
            | q6            | 10.00 |   1.00 |    1.50 |
            | Total         | 40.00 |   4.00 |    5.00 |
            | Over Spark    | 1.00x | 10.00x |   8.00x |
            | Answers equal |     - |    1/2 |     2/2 |
            | Fully native  |     - |      - |     1/2 |
            | Replays       |     - |      - |       3 |

            - duckdb q1 differs: 3 rows, where Spark has 4
            - DuckDB has its own rules for decimals, so its differences do not fail the run.
            - bellows q6 stayed on Spark: Window: unsupported
            - bellows q6 had tasks replayed on Spark: 3
            """);
  }

  @Test
  void withoutSparkTheTableSaysThatNothingWasCompared() {
    EngineResult alone =
        engine(Contender.BELLOWS, ran(Q1, 1, UNCHECKED, NATIVE), ran(Q6, 1, UNCHECKED, NATIVE));
    assertThat(MarkdownReport.render(result(alone)))
        .contains("Spark was not run")
        .doesNotContain("Over Spark", "Answers equal");
  }

  @Test
  void onlyADifferenceOfBellowsFailsTheRun() {
    EngineResult wrong =
        engine(Contender.BELLOWS_UNFUSED, ran(Q1, 1, EQUAL, NATIVE), ran(Q6, 1, DIFFERENT, NATIVE));
    assertThat(result(SPARK, DUCKDB, BELLOWS).failure()).isEmpty();
    assertThat(result(SPARK, wrong).failure())
        .contains("an answer of bellows-unfused differs from Spark's");
  }

  @Test
  void aFailedQueryLeavesNoTotal() {
    BenchmarkResult result =
        result(
            SPARK,
            engine(
                Contender.COMET, ran(Q1, 1, EQUAL, null), new QueryResult.Failed(Q6, "no room")));
    assertThat(MarkdownReport.render(result))
        .contains("| Total         | 40.00 |      - |", "- comet q6 failed: no room");
    assertThat(SvgChart.render(result)).contains("did not finish");
  }

  @Test
  void jsonHasEveryFigure() throws Exception {
    JsonNode json = new ObjectMapper().readTree(JsonReport.render(result(SPARK, DUCKDB, BELLOWS)));
    assertThat(json.at("/scale").asDouble()).isEqualTo(10);
    assertThat(json.at("/engines/0/queries/0").has("answerEqual")).isFalse();
    assertThat(json.at("/engines/1/queries/0/answerEqual").toString()).isEqualTo("false");
    assertThat(json.at("/engines/2/overSpark").asDouble()).isEqualTo(8);
    assertThat(json.at("/engines/2/queries/1").toString())
        .isEqualTo(
            """
            {"query":"q6","seconds":1.5,"rows":4,"answerEqual":true,"fullyNative":false,\
            "fragments":2,"replays":3,"fallbacks":["Window: unsupported"]}\
            """);
  }

  @Test
  void chartBarsAreInProportion() throws XPathExpressionException {
    String svg = SvgChart.render(result(SPARK, BELLOWS));
    assertThat(number(svg, "//*[@fill='#8c8c8c'][1]/@width div //*[@fill='#14427a'][1]/@width"))
        .isEqualTo(8);
    assertThat(number(svg, "//*[@fill='#8c8c8c'][2]/@height div //*[@fill='#8c8c8c'][3]/@height"))
        .isEqualTo(3);
    assertThat(svg).contains("5.00 s, 8.00x over Spark");
  }

  @Test
  void chartOfManyQueriesHasSeveralPanels() throws XPathExpressionException {
    List<Query> queries = new Tpcds().queries();
    QueryResult[] times =
        queries.stream().map(query -> ran(query, 1, UNCHECKED, null)).toArray(QueryResult[]::new);
    Benchmark benchmark =
        new Benchmark(
            SuiteData.under(Path.of("data"), new Tpcds(), 1),
            Optional.empty(),
            List.of(Contender.SPARK),
            queries,
            new Resources(2, 14 * 1024, 16));
    String svg =
        SvgChart.render(new BenchmarkResult(benchmark, List.of(engine(Contender.SPARK, times))));

    assertThat(svg).contains("TPC-DS at scale 1");
    assertThat(number(svg, "count(//*[@fill='#8c8c8c'])")).isEqualTo(1 + 103);
    assertThat(number(svg, "//*[.='q2']/@x - //*[.='q1']/@x")).isGreaterThan(30);
    assertThat(number(svg, "/*/@height - //*[.='q99']/@y")).isBetween(0.0, 44.0);
  }

  @Test
  void reportsTheMedianRunUnlessOneWentWrong() {
    EngineResult quick =
        engine(Contender.BELLOWS, ran(Q1, 1, EQUAL, NATIVE), ran(Q6, 1, EQUAL, NATIVE));
    EngineResult slow =
        engine(Contender.BELLOWS, ran(Q1, 9, EQUAL, NATIVE), ran(Q6, 1, EQUAL, NATIVE));
    EngineResult wrong =
        engine(Contender.BELLOWS, ran(Q1, 9, DIFFERENT, NATIVE), ran(Q6, 1, EQUAL, NATIVE));

    assertThat(MarkdownReport.render(result(BELLOWS, slow, quick)))
        .containsPattern("Total +\\| +5.00")
        .containsPattern("All totals +\\| 2.00, 5.00, 10.00");
    assertThat(result(BELLOWS, wrong, quick).failure())
        .contains("an answer of bellows differs from Spark's");
  }

  private static double number(String xml, String path) throws XPathExpressionException {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluateExpression(path, new InputSource(new StringReader(xml)), Double.class);
  }

  private static QueryResult ran(Query query, double seconds, Verdict verdict, Offload offload) {
    return new QueryResult.Finished(query, seconds, 4, verdict, Optional.ofNullable(offload));
  }

  private static EngineResult engine(Contender engine, QueryResult... queries) {
    return new EngineResult(engine, List.of(queries), OptionalDouble.empty());
  }

  private static BenchmarkResult result(EngineResult... engines) {
    Path root = Path.of("data");
    return new BenchmarkResult(
        new Benchmark(
            SuiteData.under(root, new Tpch(), 10),
            Optional.of(SuiteData.under(root, new Tpch(), 0.1)),
            Stream.of(engines).map(EngineResult::engine).toList(),
            List.of(Q1, Q6),
            new Resources(2, 14 * 1024, 16),
            (int) Stream.of(engines).filter(run -> run.engine() == engines[0].engine()).count()),
        List.of(engines));
  }
}
