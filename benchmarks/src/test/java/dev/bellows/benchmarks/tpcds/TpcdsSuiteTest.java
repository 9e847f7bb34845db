package dev.bellows.benchmarks.tpcds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.suite.Query;
import java.util.List;
import org.junit.jupiter.api.Test;

class TpcdsSuiteTest {
  private static final Tpcds SUITE = new Tpcds();

  @Test
  void hasTheTextOfEveryQuery() {
    assertThat(SUITE.queries())
        .hasSize(103)
        .allSatisfy(query -> assertThat(SUITE.sql(query, 1)).containsIgnoringCase("select"));
  }

  @Test
  void aNumberMeansBothPartsOfAQuery() {
    assertThat(SUITE.find("14")).extracting(Query::name).containsExactly("q14a", "q14b");
    assertThat(SUITE.find(" Q14B")).extracting(Query::name).containsExactly("q14b");
    assertThat(SUITE.find("01")).extracting(Query::name).containsExactly("q1");
    assertThat(List.of("", "q", "0", "1a", "100", ".*"))
        .allMatch(text -> SUITE.find(text).isEmpty());
  }

  @Test
  void partitionsMoreTablesAsTheyGrow() {
    assertThat(SUITE.tableNames()).hasSize(24);
    assertThat(partitioned(0.01)).containsExactly("inventory");
    assertThat(partitioned(10)).containsExactly("inventory", "store_sales");
    assertThat(partitioned(1000)).hasSize(7);
  }

  private static List<String> partitioned(double scale) {
    return SUITE.tableNames().stream().filter(table -> SUITE.isPartitioned(table, scale)).toList();
  }
}
