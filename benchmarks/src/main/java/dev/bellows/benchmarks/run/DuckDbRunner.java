package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.tpch.TpchData;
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
  private final Connection connection;

  DuckDbRunner(Resources resources) throws SQLException {
    Properties settings = new Properties();
    Engine.DUCKDB.settings(resources).forEach(settings::setProperty);
    // bellows.jar does not register the driver with DriverManager.
    this.connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
  }

  @Override
  public void use(TpchData data) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String table : TpchData.tableNames()) {
        String folder =
            data.folder(table).toString().replaceAll("[\\[*?]", "[$0]").replace("'", "''");
        statement.execute(
            "create or replace view %s as from read_parquet('%s/*.parquet', hive_partitioning=false)"
                .formatted(table, folder));
      }
    }
  }

  @Override
  public Event.Answered run(String sql) throws SQLException {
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
    return new Event.Answered(seconds, rows.stream().map(AnswerRow::ofValues).toList(), null);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
