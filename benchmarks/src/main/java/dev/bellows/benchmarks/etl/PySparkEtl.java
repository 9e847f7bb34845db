package dev.bellows.benchmarks.etl;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * The same job as a Python script, with a Python UDF. Its one query is all of it.
 *
 * @param sparkSubmit the path of that program
 */
public record PySparkEtl(String sparkSubmit) implements Suite {
  @Override
  public String name() {
    return new Etl().name();
  }

  @Override
  public String title() {
    return "ETL from PySpark";
  }

  @Override
  public String queryNoun() {
    return "job";
  }

  @Override
  public List<Query> queries() {
    return List.of(new Query("etl.py"));
  }

  @Override
  public List<String> tableNames() {
    return new Etl().tableNames();
  }

  @Override
  public void write(SparkSession spark, SuiteData data, String table) {
    new Etl().write(spark, data, table);
  }

  /** The tables that the job leaves in its lake. */
  public static List<String> results() {
    return Arrays.stream(EtlStep.values())
        .filter(step -> step.sink != EtlStep.Sink.CACHE)
        .map(EtlStep::table)
        .toList();
  }

  /** Writes the script and its steps into a folder, and gives the script with its arguments. */
  public static List<String> install(Path folder, SuiteData raw, Path lake) throws IOException {
    Path script =
        Files.write(
            folder.resolve("etl.py"),
            Resources.toByteArray(Resources.getResource(PySparkEtl.class, "etl.py")));
    Path job = folder.resolve("etl.json");
    new ObjectMapper()
        .writeValue(
            job.toFile(),
            Map.of(
                "schemas",
                    Map.of(
                        "users",
                        EtlJob.USER_SCHEMA,
                        "products",
                        EtlJob.PRODUCT_SCHEMA,
                        "events",
                        EtlJob.EVENT_SCHEMA),
                "steps",
                    Arrays.stream(EtlStep.values())
                        .map(
                            step ->
                                Map.of("table", step.table(), "sql", step.sql, "sink", step.sink))
                        .toList()));
    return List.of(script.toString(), job.toString(), raw.directory().toString(), lake.toString());
  }
}
