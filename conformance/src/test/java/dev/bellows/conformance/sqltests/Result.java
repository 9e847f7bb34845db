package dev.bellows.conformance.sqltests;

import dev.bellows.conformance.Difference;
import dev.bellows.offload.PlanReport;
import java.util.Optional;

/**
 * What became of one statement.
 *
 * @param number its place in its file, from 1
 * @param report given for a query that reads Parquet and succeeds on Spark
 */
record Result(
    String file,
    int number,
    String sql,
    Kind kind,
    Optional<Difference> difference,
    Optional<PlanReport> report) {
  enum Kind {
    LEFT_OUT("left out: they run a program or name a place outside the test's folder"),
    COMMAND("commands and scripts, run once with Bellows on"),
    REJECTED("statements that fail in analysis or as commands, errors compared"),
    ON_SPARK("queries that read no Parquet and hold no Bellows node, only planned"),
    COMPARED("queries compared with plain Spark");

    private final String description;

    Kind(String description) {
      this.description = description;
    }

    String description() {
      return description;
    }
  }

  String id() {
    return file + ":" + number;
  }
}
