package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.suite.SuiteData;
import java.sql.SQLException;

/** A running engine. */
interface QueryRunner extends AutoCloseable {
  /** Points the table names at this data. */
  void use(SuiteData data) throws SQLException;

  /** Times the query from its text to its last row. */
  Event.Answered run(WorkerAssignment.Step step) throws SQLException;

  @Override
  void close() throws SQLException;
}
