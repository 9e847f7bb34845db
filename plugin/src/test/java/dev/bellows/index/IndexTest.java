package dev.bellows.index;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.STAGED_WITHOUT_AQE;
import static dev.bellows.QueryAssert.assertThatQuery;
import static dev.bellows.optimizer.Shop.lacks;
import static dev.bellows.optimizer.Shop.shows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.Bellows;
import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.settings.Switch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  private static final String ROWS =
      "select hash(id) n, concat('u', id) `user name`, cast(id / 4 as decimal(22, 2)) d, id / 2 f from range(%d, %d, 1, %d)";
  private static final String LOOK_UP = "`user name` = 'u150'";
  private Path table;

  @BeforeEach
  void createTable() throws IOException {
    table = LocalSpark.newFolder().resolve("a tablé 100%");
    spark().sql(ROWS.formatted(0, 600, 6)).write().parquet(table.toString());
    Bellows.buildIndex(spark(), table.toString(), "N", "user name", "d");
  }

  @Test
  void equalityAndInSkipFiles() {
    where(LOOK_UP).onlyIn(FUSED, STAGED, STAGED_WITHOUT_AQE).succeeds(skips(5, 6));
    where("n in (hash(1L), hash(599L), null)").succeeds(skips(4, 6));
    where(
            "n in (%s)"
                .formatted(
                    IntStream.range(95, 107)
                        .mapToObj("hash(%dL)"::formatted)
                        .collect(Collectors.joining(","))))
        .succeeds(skips(4, 6));
    where("d = 0.25 or " + LOOK_UP).succeeds(skips(4, 6));
    where("f > 0 and `user name` = 'nobody'").succeeds(skips(6, 6));
    where("f = 3 or " + LOOK_UP).succeeds(lacks(Switch.BLOOM_INDEX));
    where("not " + LOOK_UP).succeeds(lacks(Switch.BLOOM_INDEX));
    where(LOOK_UP).with(Switch.BLOOM_INDEX.key(), false).succeeds(lacks(Switch.BLOOM_INDEX));
  }

  @Test
  void servesASchemaInAnotherCaseAndASessionThatReadsFieldIds() {
    assertThatQuery(
            () ->
                spark()
                    .read()
                    .schema("`USER NAME` string")
                    .parquet(table.toString())
                    .where(LOOK_UP))
        .with("spark.sql.parquet.fieldId.read.enabled", true)
        .succeeds(skips(5, 6));
  }

  @Test
  void newAndChangedFilesAreReadUntilARefresh() throws IOException {
    List<Path> old = files(table, ".parquet");
    Files.copy(old.get(1), old.get(4), StandardCopyOption.REPLACE_EXISTING);
    Files.delete(old.get(4).resolveSibling("." + old.get(4).getFileName() + ".crc"));
    spark().sql(ROWS.formatted(100, 300, 2)).write().mode("append").parquet(table.toString());
    where(LOOK_UP).succeeds(skips(4, 8).andThen(outcome -> assertThat(outcome.rows()).hasSize(3)));
    assertThat(new IndexBuilder(spark(), table.toString()).refresh().filesRead()).isEqualTo(3);
    where(LOOK_UP).succeeds(skips(5, 8));
    Bellows.dropIndex(spark(), table.toString());
    where(LOOK_UP).succeeds(lacks(Switch.BLOOM_INDEX));
    assertThatThrownBy(() -> Bellows.refreshIndex(spark(), table.toString()))
        .hasMessageContaining("no index");
  }

  @ParameterizedTest
  @ValueSource(strings = {".bloom", ".gz"})
  void aDamagedIndexIsIgnored(String suffix) throws IOException {
    for (Path file : files(table.resolve("_bellows_index"), suffix)) {
      Files.write(file, new byte[(int) Files.size(file)]);
      Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    }
    where(LOOK_UP).succeeds(shows("Bloom index: ignored, because it is damaged"));
  }

  @Test
  void aPartitionedTableOfTheCatalogIsIndexed() throws IOException {
    Path folder = LocalSpark.newFolder().resolve("parts");
    spark()
        .sql(
            "create table indexed_parts using parquet partitioned by (p) location '%s' as select id, id %% 4 p from range(0, 400, 1, 1)"
                .formatted(folder));
    Bellows.buildIndex(spark(), folder.toString(), "id");
    assertThatQuery("select * from indexed_parts where id = 7 and p > 0").succeeds(skips(2, 3));
    assertThatThrownBy(() -> Bellows.buildIndex(spark(), folder.toString(), "p"))
        .hasMessageContaining("p is a partition column");
  }

  @Test
  void whatCannotBeIndexedIsNamedAndTheOldIndexStays() {
    assertThatThrownBy(() -> Bellows.buildIndex(spark(), table.toString(), "nope"))
        .hasMessageContaining("no column nope");
    assertThatThrownBy(() -> Bellows.buildIndex(spark(), table.toString(), "f"))
        .hasMessageContaining("f is of type DOUBLE");
    assertThatThrownBy(() -> Bellows.buildIndex(spark(), table + "/none", "n"))
        .hasMessageContaining("no folder");
    where(LOOK_UP).succeeds(skips(5, 6));
  }

  /** These bytes are format 1. Indexes that users have built hold them. */
  @Test
  void theStoredFormatIsFixed() throws IOException {
    Path folder = LocalSpark.table("five", "select id from range(0, 5, 1, 1)");
    Bellows.buildIndex(spark(), folder.toString(), "id");
    Path segment = files(folder.resolve("_bellows_index"), ".bloom").get(0);
    Path file = files(folder, ".parquet").get(0);
    try (InputStream json =
        new GZIPInputStream(Files.newInputStream(segment.resolveSibling("manifest.json.gz")))) {
      assertThat(json)
          .hasContent(
              """
          {"version":1,"caseSensitive":false,"columns":[{"name":"id","type":"\\"long\\""}],"segments":[{"name":"%s",\
          "column":"id","words":2,"files":[{"path":"%s","length":%d,"modified":%d}]}]}"""
                  .formatted(
                      segment.getFileName(),
                      file.getFileName(),
                      Files.size(file),
                      Files.getLastModifiedTime(file).toMillis()));
    }
    ByteBuffer rows = ByteBuffer.wrap(Files.readAllBytes(segment));
    int salt = 31 * segment.getFileName().toString().hashCode();
    assertThat(
            "%x %x %x %x"
                .formatted(
                    rows.getLong(),
                    rows.getInt() ^ salt,
                    rows.getLong(),
                    rows.getInt() ^ (salt + 1)))
        .isEqualTo("40084000a400a804 f6607e1b 804100844ca2920 54e08b7b");
  }

  private QueryAssert where(String condition) {
    LocalSpark.view("indexed", table);
    return assertThatQuery("select * from indexed where " + condition).onlyIn(STAGED);
  }

  private static Consumer<QueryAssert.Outcome> skips(int skipped, int files) {
    return shows("Bloom index: %d of %d files are skipped".formatted(skipped, files));
  }

  private static List<Path> files(Path folder, String suffix) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
