package dev.bellows.change;

import static dev.bellows.LocalSpark.PLAIN;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.change.Queries.Query;
import dev.bellows.change.TableFormat.Commits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.local.LocalFs;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;

/**
 * Two tables that get the same commands, one with Bellows and one without. After each, plain Spark
 * must find them equal. A table needs a column {@code id}.
 */
final class Twins {
  /** With these, each query has one task, and so both tables get the same files. */
  static final Map<String, String> ONE_TASK =
      Map.of(
          "spark.sql.shuffle.partitions",
          "1",
          "spark.sql.files.minPartitionNum",
          "1",
          "spark.bellows.optimizer.mergeBroadcast",
          "false");

  /** The metrics that depend on which rows share a file. */
  private static final String OF_FILES =
      "(?i).*(file|copied|vector|dvs|output|records|manifest|partition|position|operation).*";

  /** The error is empty if the command succeeded. */
  record Outcome(String error, List<Query> queries) {}

  private final TableFormat format;
  private final boolean hasEqualFiles;
  private final String ours;
  private final String theirs;
  private final Map<String, Map<Object, Object>> rowIds = new HashMap<>();

  /**
   * @param definition what follows the name in {@code CREATE TABLE}, with %s for the provider
   * @param hasEqualFiles whether the commands will run with {@link #ONE_TASK}
   */
  Twins(TableFormat format, String definition, boolean hasEqualFiles) {
    this.format = format;
    this.hasEqualFiles = hasEqualFiles;
    ours = format.newTable();
    theirs = format.newTable();
    for (String table : List.of(ours, theirs)) {
      String create = "CREATE TABLE " + table + " " + definition.formatted(format.provider());
      with(PLAIN, () -> spark().sql(create));
    }
  }

  /** With both formats, and without what would take most of a small command's time. */
  static void startSpark(SparkConf conf) {
    LocalSpark.restart(LocalSpark.withDeltaAndIceberg(conf));
    LocalSpark.dropHadoopDefaults();
    spark()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.AbstractFileSystem.file.impl", LocalFs.class.getName());
  }

  String ours() {
    return ours;
  }

  /** Runs a command that must succeed, with %s for the table. */
  List<Query> succeed(String command) {
    Outcome outcome = run(command);
    assertThat(outcome.error()).as(command).isEmpty();
    return outcome.queries();
  }

  Outcome run(String command) {
    return run(command, table -> spark().sql(command.replace("%s", table)).collectAsList());
  }

  Outcome run(String name, Consumer<String> command) {
    List<Throwable> failures = new ArrayList<>();
    String expected = with(PLAIN, () -> errorOf(command, theirs, failures));
    List<String> error = new ArrayList<>();
    List<Query> queries = Queries.of(() -> error.add(errorOf(command, ours, failures)));
    assertThat(error.get(0))
        .as(() -> name + failures.stream().map(ExceptionUtils::getStackTrace).toList())
        .isEqualTo(expected);
    Commits commits = with(PLAIN, () -> format.newCommits(ours));
    Commits wanted = with(PLAIN, () -> format.newCommits(theirs));
    assertThat(with(PLAIN, () -> rows(ours))).as(name).isEqualTo(with(PLAIN, () -> rows(theirs)));
    assertThat(commits.changes()).as("the changes of " + name).isEqualTo(wanted.changes());
    assertThat(metrics(commits)).as("the metrics of " + name).isEqualTo(metrics(wanted));
    if (hasEqualFiles) {
      assertThat(commits.files()).as("the files of " + name).isEqualTo(wanted.files());
    }
    return new Outcome(
        expected.isEmpty() ? "" : expected + ": " + failures.get(1).getMessage(), queries);
  }

  private static String errorOf(Consumer<String> command, String table, List<Throwable> failures) {
    try {
      command.accept(table);
      return "";
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      failures.add(e);
      Throwable cause = ExceptionUtils.getRootCause(e);
      return e.getClass().getSimpleName()
          + " "
          + (cause instanceof SparkThrowable known ? known.getErrorClass() : cause.getClass());
    }
  }

  /** A new row's id depends on its place in a file, so only whether each is kept is compared. */
  private List<String> rows(String table) {
    List<String> lineage = format.lineage(table);
    String query =
        "SELECT to_json(struct(*)), id, %s FROM %s"
            .formatted(lineage.isEmpty() ? "0, 0" : String.join(", ", lineage), table);
    Map<Object, Object> before = rowIds.getOrDefault(table, Map.of());
    Map<Object, Object> ids = new HashMap<>();
    List<String> rows = new ArrayList<>();
    for (Row row : spark().sql(query).collectAsList()) {
      ids.put(row.get(2), row.get(1));
      boolean keptItsId =
          !lineage.isEmpty()
              && before.containsKey(row.get(2))
              && Objects.equals(before.get(row.get(2)), row.get(1));
      rows.add(row.get(0) + " " + keptItsId + " " + row.get(3));
    }
    if (!lineage.isEmpty()) {
      assertThat(ids.size()).as("distinct row ids").isEqualTo(rows.size());
    }
    rowIds.put(table, ids);
    return rows.stream().sorted().toList();
  }

  private List<Map<String, String>> metrics(Commits commits) {
    List<Map<String, String>> all = new ArrayList<>();
    for (Map<String, String> commit : commits.metrics()) {
      Map<String, String> counts = new TreeMap<>(commit);
      counts.keySet().removeIf(name -> !hasEqualFiles && name.matches(OF_FILES));
      all.add(counts);
    }
    return all;
  }
}
