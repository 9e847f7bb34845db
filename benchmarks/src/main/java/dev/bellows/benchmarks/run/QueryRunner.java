package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.tpch.TpchData;
import java.sql.SQLException;

/** A running engine. */
interface QueryRunner extends AutoCloseable {
  /** Points the eight table names at this data. */
  void use(TpchData data) throws SQLException;

  /** Times the query from its text to its last row. */
  Event.Answered run(String sql) throws SQLException;

  @Override
  void close() throws SQLException;
}
