package dev.bellows.benchmarks.suite;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A benchmark's tables and the work that is timed over them. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Suite {
  /** The name on the command line, and of files and folders. */
  String name();

  /** The name in headings. */
  String title();

  /** What the reports call one of the queries. */
  default String queryNoun() {
    return "query";
  }

  List<Query> queries();

  List<String> tableNames();

  /** Generates one table into its folder, in place of anything that is there. */
  void write(SparkSession spark, SuiteData data, String table);
}
