package dev.bellows.benchmarks.tpch;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** TPC-H: 22 queries over eight tables. */
public record Tpch() implements SqlSuite {
  private static final BigDecimal Q11_FRACTION = new BigDecimal("0.0001000000");

  @Override
  public String name() {
    return "tpch";
  }

  @Override
  public String title() {
    return "TPC-H";
  }

  @Override
  public List<Query> queries() {
    return IntStream.rangeClosed(1, 22).mapToObj(number -> new Query("q" + number)).toList();
  }

  @Override
  public String sql(Query query, double scale) {
    String text = SqlSuite.super.sql(query, scale);
    if (!query.name().equals("q11")) {
      return text;
    }
    // TPC-H divides this fraction by the scale; undivided, it selects nothing above scale 1.
    BigDecimal fraction = Q11_FRACTION.divide(BigDecimal.valueOf(scale), RoundingMode.HALF_UP);
    return text.replace(Q11_FRACTION.toPlainString(), fraction.toPlainString());
  }

  @Override
  public List<String> tableNames() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    TpchTables.generate(spark, table, data.scale())
        .write()
        .mode(SaveMode.Overwrite)
        .parquet(data.folder(table).toString());
  }
}
