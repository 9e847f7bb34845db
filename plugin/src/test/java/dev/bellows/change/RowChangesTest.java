package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.change.Queries.Query;
import dev.bellows.offload.PlanReport;
import dev.bellows.replay.ForcedReplay;
import dev.bellows.replay.ForcedReplay.Failure;
import dev.bellows.write.BellowsWriteInputExec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.datasources.v2.WriteDeltaExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("delta")
@Tag("iceberg")
@Tag("only-4.1")
class RowChangesTest {
  private static final String CHANGES =
      "(SELECT IF(id % 200 = 0, -id - 1, nullif(id, 150)) AS id, int(id % 4) AS n, 'new' AS s FROM source WHERE id % 50 = 0) c";

  /** The row that is deleted would divide by zero if it were updated. */
  private static final String MERGE =
      "MERGE INTO %s t USING "
          + CHANGES
          + " ON t.id = c.id AND t.n <> 5 WHEN MATCHED AND c.n = 0 THEN DELETE"
          + " WHEN MATCHED THEN UPDATE SET n = int(t.n / c.n) WHEN NOT MATCHED THEN INSERT *";

  /** What another writer does, once, while a task of a command waits. */
  private static final AtomicReference<Runnable> OTHER_WRITER = new AtomicReference<>();

  @BeforeAll
  static void start() {
    Twins.startSpark(LocalSpark.conf());
    LocalSpark.table(
        "source", "SELECT id, int(id % 7) AS n, md5(string(id)) AS s FROM range(0, 3000, 1, 1)");
    spark()
        .udf()
        .register(
            "interrupted",
            (UDF1<Integer, Integer>)
                value -> {
                  Runnable other = OTHER_WRITER.getAndSet(null);
                  if (other != null) {
                    CompletableFuture.runAsync(other).join();
                  }
                  return value;
                },
            DataTypes.IntegerType);
  }

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void broadcastsASmallSourceOfDeltasMerge() {
    PlanReport write = tallied(filled("delta", "").succeed(MERGE));

    assertThat(write.rules()).anyMatch(rule -> rule.startsWith("Merge broadcast"));
    assertThat(write.replays()).isZero();
    assertThat(write.fallbacks()).noneMatch(reason -> reason.matches(".*(Join|parquet|writer).*"));
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'delta.enableChangeDataFeed' = 'true', 'delta.enableRowTracking' = 'true'",
        "'delta.enableDeletionVectors' = 'true'"
      })
  void countsOnceThoughTasksReplay(String properties) {
    Twins twins = filled("delta", "TBLPROPERTIES (" + properties + ")");
    for (Failure failure : List.of(Failure.AFTER_FIRST_BATCH, Failure.NONE)) {
      PlanReport write = ForcedReplay.failing(task -> failure, () -> tallied(twins.succeed(MERGE)));

      assertThat(write.replays() > 0).isEqualTo(failure != Failure.NONE);
      if (failure != Failure.NONE) {
        assertThat(write.rules()).anyMatch(rule -> rule.startsWith("Merge broadcast"));
      }
    }
  }

  @Test
  void mergesIntoIcebergAndRefusesTwoMatchesOfARow() {
    Twins twins = filled("iceberg", "TBLPROPERTIES ('format-version' = '3')");

    assertThat(tallied(twins.succeed(MERGE)).fallbacks())
        .singleElement()
        .asString()
        .contains("monotonically_increasing_id");
    assertThat(twins.run(MERGE.replace("t.id = c.id", "t.id = c.id DIV 100")).error())
        .contains("MERGE_CARDINALITY_VIOLATION");
  }

  @ParameterizedTest
  @CsvSource({"3, ''", "2, 'PARTITIONED BY (n, truncate(1, s))'"})
  void encodesTheNewRowsOfAMergeOnRead(int version, String partitions) {
    Twins twins =
        new Twins(
            new IcebergTables(),
            """
            (id BIGINT, n INT, s STRING NOT NULL) USING %%s %s TBLPROPERTIES ('format-version' = '%d',
              'write.merge.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')
            """
                .formatted(partitions, version),
            true);
    with(Twins.ONE_TASK, () -> twins.succeed("INSERT INTO %s TABLE source"));

    for (String command : List.of("UPDATE %s SET n = n + 1 WHERE id > 9", MERGE)) {
      assertThat(with(Twins.ONE_TASK, () -> twins.succeed(command)))
          .as(command)
          .filteredOn(query -> query.has(WriteDeltaExec.class))
          .isNotEmpty()
          .allMatch(query -> query.has(BellowsWriteInputExec.class) && query.ranNatively())
          .allMatch(query -> query.report().replays() == 0);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void updatesDeletesAndCompactsNatively(String provider) {
    Twins twins = filled(provider, "");
    for (String command :
        List.of(
            "UPDATE %s SET s = upper(s) WHERE n = 1",
            "DELETE FROM %s WHERE n = 2",
            "INSERT INTO %s SELECT -id - 1, n, s FROM source",
            format(provider).compactions().get(0))) {
      assertThat(with(Twins.ONE_TASK, () -> twins.succeed(command)))
          .as(command)
          .filteredOn(query -> query.report().fragments() > 0)
          .isNotEmpty()
          .allMatch(query -> query.report().isFullyNative());
    }
    for (String command : format(provider).compactions()) {
      assertThat(twins.succeed(command))
          .as(command)
          .allMatch(query -> query.report().replays() == 0);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "delta | INSERT INTO %s SELECT id + 5000, interrupted(n), s FROM source | ",
        "delta | UPDATE %s SET n = interrupted(n) + 1 WHERE id > 9 | DELTA_CONCURRENT",
        "iceberg | INSERT INTO %s SELECT id + 5000, interrupted(n), s FROM source | ",
        "iceberg | UPDATE %s SET n = interrupted(n) + 1 WHERE id > 9 | ValidationException"
      })
  void meetsASecondWriterAsWithoutBellows(String provider, String command, String conflict) {
    Twins twins = filled(provider, "");
    Twins.Outcome outcome =
        twins.run(
            command,
            table -> {
              OTHER_WRITER.set(() -> spark().sql("DELETE FROM " + table + " WHERE n = 3"));
              spark().sql(command.formatted(table));
            });

    assertThat(OTHER_WRITER).hasNullValue();
    assertThat(outcome.error()).matches(conflict == null ? "" : "(?s).*" + conflict + ".*");
  }

  private static Twins filled(String provider, String properties) {
    Twins twins =
        new Twins(format(provider), "(id BIGINT, n INT, s STRING) USING %s " + properties, false);
    twins.succeed("INSERT INTO %s TABLE source");
    return twins;
  }

  private static TableFormat format(String provider) {
    return provider.equals("delta") ? new DeltaTables() : new IcebergTables();
  }

  /** Of the query that gave the rows to write. */
  private static PlanReport tallied(List<Query> queries) {
    return queries.stream()
        .filter(query -> query.has(BellowsTallyExec.class) && !query.name().equals("collect"))
        .findFirst()
        .orElseThrow()
        .report();
  }
}
