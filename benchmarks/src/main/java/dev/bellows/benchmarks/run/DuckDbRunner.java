package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.Leeway;
import dev.bellows.benchmarks.suite.SqlSuite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** DuckDB with no Spark around it, planning the same text over the same files. */
final class DuckDbRunner implements QueryRunner {
  private final SqlSuite suite;
  private final Connection connection;

  DuckDbRunner(SqlSuite suite, Resources resources) throws SQLException {
    this.suite = suite;
    Properties settings = new Properties();
    Contender.DUCKDB.settings(resources).forEach(settings::setProperty);
    // As in Spark, or a LIMIT would choose other rows.
    settings.setProperty("default_null_order", "nulls_first_on_asc_last_on_desc");
    // bellows.jar does not register the driver with DriverManager.
    this.connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
  }

  @Override
  public void use(SuiteData data) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String table : suite.tableNames()) {
        String folder =
            data.folder(table).toString().replaceAll("[\\[*?]", "[$0]").replace("'", "''");
        boolean isPartitioned = suite.isPartitioned(table, data.scale());
        statement.execute(
            "create or replace view %s as from read_parquet('%s/**/*.parquet', hive_partitioning=%s)"
                .formatted(table, folder, isPartitioned));
      }
    }
  }

  @Override
  public Event.Answered run(WorkerAssignment.Step step) throws SQLException {
    String sql = respell(suite.sql(step.query(), step.data().scale()));
    long start = System.nanoTime();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Event.Answered(
        seconds,
        rows.size(),
        rows.stream().map(AnswerRow::ofValues).toList(),
        Leeway.ANY_ORDER,
        null);
  }

  /** DuckDB quotes names its own way, and reserves a word that Spark allows as a name. */
  private static String respell(String sql) {
    return sql.replace('`', '"').replaceAll("\\bat\\b", "\"at\"");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
