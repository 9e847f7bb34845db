package dev.bellows.benchmarks.suite;

import org.apache.spark.sql.SparkSession;

/**
 * Gives a table 2% of deleted rows without changing its answers: it is written with a second copy
 * of one row in 49, and the copies are then deleted.
 */
final class DeletedRows {
  /** The column that marks the copies. */
  static final String FLAG = "is_copy";

  private DeletedRows() {}

  /** A query for the rows to write. */
  static String withCopies(String view) {
    return "SELECT *, explode(IF(pmod(hash(*), 49) = 0, array(false, true), array(false))) AS %s FROM %s"
        .formatted(FLAG, view);
  }

  /** It may run again. */
  static void deleteCopies(SparkSession spark, String table) {
    spark.sql("DELETE FROM " + table + " WHERE " + FLAG);
  }
}
