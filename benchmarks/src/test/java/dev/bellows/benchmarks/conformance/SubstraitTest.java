package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.tpcds.Tpcds;
import dev.bellows.benchmarks.tpcds.TpcdsSchemas;
import dev.bellows.benchmarks.tpch.Tpch;
import dev.bellows.benchmarks.tpch.TpchSchemas;
import dev.bellows.offload.SubstraitText;
import io.substrait.proto.Plan;
import io.substrait.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans queries over empty tables, fused and in stages, and has substrait-java read each plan. */
class SubstraitTest {
  @TempDir static Path data;
  private static SparkSession spark;
  private static SubstraitReader reader;

  @BeforeAll
  static void start() throws IOException {
    spark = Oracle.startLocalSpark();
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.bellows.optimizer.minRows", 0);
    reader = new SubstraitReader();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void readsEveryPlanOfTpch() throws IOException {
    assertThat(read(new Tpch(), TpchSchemas::of)).hasSizeGreaterThan(2 * 22);
  }

  @Test
  @Tag("long")
  void readsEveryPlanOfTpcds() throws IOException {
    assertThat(read(new Tpcds(), TpcdsSchemas::of))
        .hasSizeGreaterThan(2 * 103)
        .anyMatch(plan -> plan.getRelationsCount() > 1);
  }

  @Test
  void readsSharedWorkAsOneTreeWithReferences() throws IOException {
    emptyTable("sales", StructType.fromDDL("shop int, amount bigint"));

    List<Plan> plans =
        read(
            """
            with totals as (select shop, sum(amount) total from sales group by shop)
            select * from totals a full join totals b on a.total = b.total
            """);

    Plan fused = plans.get(0);
    assertThat(fused.getRelationsCount()).isEqualTo(2);
    assertThat(fused.getRelations(0).toString()).containsOnlyOnce("aggregate {");
    assertThat(fused.getRelations(1).toString())
        .contains("reference {")
        .doesNotContain("aggregate {");
  }

  @Test
  void readsNestedValuesAndWindows() throws IOException {
    emptyTable(
        "orders",
        StructType.fromDDL(
            "id int, day date, lines array<struct<n: int, tags: array<string>>>,"
                + " extra map<string, int>"));

    List<Plan> plans =
        read(
            """
            select id, k, v, p, line.n, line, array(id, 1), year(day), month(day), size(extra),
              extra['a'], lag(v) ignore nulls over (order by id), rank() over (order by id),
              transform(lines, l -> filter(l.tags, (t, i) -> length(t) > l.n + i + id))
            from orders
              lateral view outer explode(extra) as k, v
              lateral view posexplode(lines) as p, line
            """);

    assertThat(plans).anyMatch(plan -> plan.getExpectedTypeUrlsCount() == 1);
  }

  private static List<Plan> read(
      SqlSuite suite, BiFunction<SparkSession, String, StructType> schemas) throws IOException {
    suite.tableNames().forEach(table -> emptyTable(table, schemas.apply(spark, table)));
    List<Plan> plans = new ArrayList<>();
    for (Query query : suite.queries()) {
      plans.addAll(read(suite.sql(query, 1)));
    }
    return plans;
  }

  private static List<Plan> read(String sql) throws IOException {
    List<Plan> plans = new ArrayList<>();
    for (String fuse : List.of("auto", "never")) {
      spark.conf().set("spark.bellows.fuse", fuse);
      List<String> texts = SubstraitText.of(spark.sql(sql).queryExecution().executedPlan());
      assertThat(texts).as(sql).isNotEmpty();
      for (String text : texts) {
        Plan plan = SubstraitReader.parse(text);
        assertThatCode(() -> checkRoot(plan)).as(sql).doesNotThrowAnyException();
        plans.add(plan);
      }
    }
    return plans;
  }

  /** The reader derives the types of the result from those of all that is beneath it. */
  private static void checkRoot(Plan plan) {
    var roots = reader.read(plan).getRoots();
    assertThat(roots).hasSize(1);
    assertThat(roots.get(0).getNames())
        .hasSize(fieldCount(roots.get(0).getInput().getRecordType()));
  }

  private static int fieldCount(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream().mapToInt(field -> 1 + fieldCount(field)).sum();
    } else if (type instanceof Type.Map map) {
      return fieldCount(map.key()) + fieldCount(map.value());
    }
    return type instanceof Type.ListType list ? fieldCount(list.elementType()) : 0;
  }

  private static void emptyTable(String name, StructType schema) {
    String folder = data.resolve(name).toString();
    spark.createDataFrame(List.<Row>of(), schema).write().mode("overwrite").parquet(folder);
    spark.read().schema(schema).parquet(folder).createOrReplaceTempView(name);
  }
}
