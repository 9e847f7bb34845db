package dev.bellows.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.jdk.javaapi.CollectionConverters;

class TpchQueryTest {
  @Test
  void dividesTheFractionOfQ11ByTheScale() {
    TpchQuery q11 = new TpchQuery(11);
    assertThat(q11.sql(1)).contains("* 0.0001000000");
    assertThat(q11.sql(10)).contains("* 0.0000100000");
    assertThat(q11.sql(0.3)).contains("* 0.0003333333");
  }

  @Test
  void findsAndRemovesEachLimit() {
    assertThat(TpchQuery.all())
        .allSatisfy(query -> assertThat(query.sqlWithoutLimit(1)).doesNotContain("limit"))
        .filteredOn(TpchQuery::hasLimit)
        .extracting(TpchQuery::number)
        .containsExactly(2, 3, 10, 18, 21);
  }

  @ParameterizedTest
  @MethodSource("dev.bellows.benchmarks.tpch.TpchQuery#all")
  void sortColumnsAreThoseOfOrderBy(TpchQuery query) throws ParseException {
    List<String> keys = List.of();
    LogicalPlan node = new CatalystSqlParser().parsePlan(query.sql(1));
    while (!(node instanceof Project || node instanceof Aggregate)) {
      if (node instanceof Sort sort) {
        keys =
            CollectionConverters.asJava(sort.order()).stream().map(o -> name(o.child())).toList();
      }
      node = node.children().head();
    }
    List<?> columns =
        CollectionConverters.asJava(
            node instanceof Project project
                ? project.projectList()
                : ((Aggregate) node).aggregateExpressions());

    assertThat(query.sortColumns().stream().map(i -> name(columns.get(i))).toList())
        .isEqualTo(keys);
  }

  @Test
  void namesTheFolderOfEachScale() {
    assertThat(TpchData.under(Path.of("data"), 10).directory()).hasFileName("tpch-10");
    assertThat(TpchData.under(Path.of("data"), 0.1).directory()).hasFileName("tpch-0.1");
  }

  private static String name(Object column) {
    return column instanceof Alias alias ? alias.name() : ((UnresolvedAttribute) column).name();
  }
}
