package dev.bellows.optimizer.store;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static dev.bellows.optimizer.Shop.shows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.settings.OptimizerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CteMaterializationTest {
  private static final String SQL =
      "with totals as (select k, sum(v) total from stored_input group by k) select * from totals where k < 50";
  private static final String WRITTEN = "CTE materialization: a result is stored and read";
  private static final String READ = "CTE materialization: a stored result is read";
  private final Path store = LocalSpark.newFolder();
  private Path input;

  @BeforeEach
  void createTable() {
    input = LocalSpark.table("stored_input", "select id % 100 k, id v from range(10000)");
  }

  @Test
  void aLaterQueryReadsTheResultUnderOtherNames() {
    assertThatQuery(SQL)
        .onlyIn(STAGED)
        .succeeds(outcome -> assertThat(outcome.explained()).doesNotContain("materialization"));
    stored(SQL).succeeds(shows(WRITTEN));
    stored(
            "with t as (select k, sum(v) b from stored_input group by 1) select max(x.b - y.k) from t x join t y on x.k = y.k + 1")
        .onlyIn(FUSED, STAGED)
        .succeeds(
            shows(READ)
                .andThen(
                    outcome -> assertThat(outcome.explained()).doesNotContain(input.toString())));
  }

  @Test
  void changedFilesPlansAndSettingsGetResultsOfTheirOwn() {
    stored(SQL).succeeds(shows(WRITTEN));
    spark().sql("select 1L k, 5L v").write().mode("append").parquet(input.toString());
    LocalSpark.view("stored_input", input);
    stored(SQL).succeeds(shows(WRITTEN));
    stored(SQL.replace("sum(v)", "sum(v + 1)")).succeeds(shows(WRITTEN));
    stored(SQL).with("spark.sql.session.timeZone", "Asia/Tokyo").succeeds(shows(WRITTEN));
    stored(SQL).succeeds(shows(READ));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(v) + int(rand())",
        "max(current_date())",
        "first(k + 1)",
        "size(collect_list(v))"
      })
  void aResultThatCouldDifferIsNotStored(String aggregate) throws IOException {
    stored(SQL.replace("sum(v)", aggregate))
        .succeeds(outcome -> assertThat(outcome.explained()).contains("not stored, because"));
    assertThat(files("_manifest")).isEmpty();
  }

  @Test
  void aCteThatFailsOnlyOnRowsThatItsReaderDropsIsComputedAsUsual() {
    stored(
            "with t as (select k, sum(v / k) s from stored_input group by k) select * from t where k > 0 and s < 0")
        .ansi(true)
        .succeeds(shows("CTE materialization: not stored"));
  }

  @Test
  void explainStoresNothing() throws IOException {
    LocalSpark.with(
        Map.of(OptimizerSettings.LOCATION_KEY, store.toString()),
        () -> spark().sql("explain " + SQL).collectAsList());
    assertThat(files("_manifest")).isEmpty();
  }

  @Test
  void usersDoNotShareResults() {
    stored(SQL).succeeds(shows(WRITTEN));
    CurrentUserContext.CURRENT_USER().set("another");
    try {
      stored(SQL).succeeds(shows(WRITTEN));
    } finally {
      CurrentUserContext.CURRENT_USER().remove();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"_manifest", "part-"})
  void whatACrashLeftIsNotRead(String lost) throws IOException {
    stored(SQL).succeeds(shows(WRITTEN));
    Files.delete(files(lost).get(0));
    stored(SQL).succeeds(shows(WRITTEN));
    stored(SQL).succeeds(shows(READ));
  }

  @Test
  void twoWritersAtOnceBothGetTheAnswer() {
    List<Row> expected = spark().sql(SQL).collectAsList();
    List<List<Row>> answers =
        LocalSpark.with(
            Map.of(OptimizerSettings.LOCATION_KEY, store.toString()),
            () ->
                Stream.generate(
                        () ->
                            CompletableFuture.supplyAsync(
                                () -> spark().sql(SQL).collectAsList(),
                                work -> new Thread(work).start()))
                    .limit(2)
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList());
    assertThat(answers)
        .allSatisfy(rows -> assertThat(rows).containsExactlyInAnyOrderElementsOf(expected));
    stored(SQL).succeeds(shows(READ));
  }

  @Test
  void theOldestResultThatNoOneReadsMakesRoom() throws IOException {
    stored(SQL).succeeds(shows(WRITTEN));
    long room = files("part-").stream().mapToLong(file -> file.toFile().length()).sum() * 5 / 2;
    String size = "spark.bellows.optimizer.materialization.maxSize";
    stored(SQL.replace("sum(", "max(")).with(size, room).succeeds(shows(WRITTEN));
    stored(SQL).succeeds(shows(READ));
    CteMaterialization.shutdown();
    stored(SQL.replace("sum(", "min(")).with(size, room).succeeds(shows(WRITTEN));
    assertThat(files("_manifest")).hasSize(2);
    stored(SQL).succeeds(shows(READ));
    stored(SQL.replace("sum(", "count("))
        .with(size, 10)
        .succeeds(shows("CTE materialization: not stored, because the store has no room"));
  }

  private QueryAssert stored(String sql) {
    return assertThatQuery(sql).with(OptimizerSettings.LOCATION_KEY, store).onlyIn(STAGED);
  }

  private List<Path> files(String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(store)) {
      return all.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
    }
  }
}
