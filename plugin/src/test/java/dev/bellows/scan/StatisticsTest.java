package dev.bellows.scan;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.ParquetFiles.column;
import static dev.bellows.ParquetFiles.editFooter;
import static dev.bellows.ParquetFiles.int64;
import static dev.bellows.ParquetFiles.int96;
import static dev.bellows.ParquetFiles.ofOnePage;
import static dev.bellows.ParquetFiles.onlyFile;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose statistics are wrong where Spark does not look at them. */
class StatisticsTest {
  private static final String OLD = "parquet-mr version 1.8.2 (build aa78e92)";
  private static final String NEW = "parquet-mr version 1.13.1 (build db41831)";
  private static final String OLD_ARROW = "parquet-cpp-arrow version 5.0.0";

  @ParameterizedTest
  @ValueSource(strings = {OLD, NEW})
  void ignoresTheSignedOrderOfText(String writer) throws IOException {
    inSignedOrder(
        writer,
        column(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8),
        Stream.of("Anna", "Émile", "Zoe").map(name -> name.getBytes(UTF_8)).toList());
    isNativeWhere("v = 'Anna'", "v < 'Zz'");
  }

  @Test
  void ignoresTheSignedOrderOfDecimals() throws IOException {
    inSignedOrder(
        OLD,
        column(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(2)
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(4)
            .setScale(2),
        List.of(new byte[] {0, 100}, new byte[] {0, (byte) 200}, new byte[] {1, 44}));
    isNativeWhere("v = 1", "v < 2", "v >= 2");
  }

  @Test
  void ignoresTheBoundsOfInt96() throws IOException {
    inSignedOrder(
        OLD,
        column(Type.INT96),
        List.of(int96(2457760, 2_000), int96(2457910, 16_000), int96(2458080, 3_000)));
    isNativeWhere("v >= '2017-06-01'", "v < '2017-02-01'");
  }

  @Test
  void ignoresTheSignedOrderOfUnsignedIntegers() throws IOException {
    Statistics signed = new Statistics().setMin(int64(-1)).setMax(int64(7)).setNull_count(0);
    SchemaElement column = column(Type.INT64).setConverted_type(ConvertedType.UINT_64);
    view("stated", ofOnePage(OLD, column, signed, List.of(int64(1), int64(7), int64(-1))));
    isNativeWhere("v = 1", "v > 7");
  }

  @Test
  void neitherAggregatesNorJoinsByTheBoundsOfAnUnlistedWriter() throws IOException {
    Statistics wrong =
        new Statistics().setMin_value(int64(5)).setMax_value(int64(6)).setNull_count(0);
    List<byte[]> values = List.of(int64(-70_000), int64(5), int64(6), int64(1L << 40));
    view("stated", ofOnePage("some writer", column(Type.INT64), wrong, values));
    table("keys", "SELECT -70000L AS v");
    for (String query :
        List.of(
            "SELECT min(v), max(v), sum(v), count_if(v > 6) FROM stated",
            "SELECT v, count(*) FROM stated GROUP BY v",
            "SELECT v FROM stated JOIN keys USING (v)",
            "SELECT a.v FROM stated a JOIN stated b USING (v)",
            "SELECT v FROM stated WHERE abs(v) > 10",
            "SELECT v FROM stated ORDER BY v LIMIT 1")) {
      assertThatQuery(query).onlyIn(FUSED).isNative();
    }
  }

  @Test
  void skipsNoRowGroupOfOldArrowsTextForADynamicFilter() throws IOException {
    Path file = onlyFile(table("stated", "SELECT 'k' || id AS v FROM range(0, 5000, 1, 1)"));
    misstate(file, OLD_ARROW, bounds -> bounds.setMax_value("k1".getBytes(UTF_8)));
    table("keys", "SELECT 'k' || (id + 70) AS v, id FROM range(0, 9, 1, 1)");
    assertThatQuery("SELECT v FROM stated JOIN keys USING (v) WHERE id = 1")
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .with("spark.bellows.optimizer.minRows", 100)
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              assertThat(outcome.explained()).contains("v is cut by the list");
              assertThat(outcome.report().isFullyNative()).isTrue();
            });
  }

  @Test
  void believesNoCountOfNullsFromAnUnlistedWriter() throws IOException {
    for (long claimed : List.of(0L, 9L)) {
      Path file =
          onlyFile(
              table(
                  "stated",
                  "SELECT nullif(id % 3, 1) AS v, named_struct('w', nullif(id, 2)) AS s FROM range(0, 9, 1, 1)"));
      misstate(file, OLD_ARROW, counts -> counts.setNull_count(claimed));
      assertThatQuery("SELECT count(v), sum(coalesce(v, 9)), count(s.w), count(s) FROM stated")
          .isNative();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark.sql.parquet.filterPushdown", "parquet.filter.stats.enabled"})
  void usesNoneWhereTheJobHasTurnedThemOff(String setting) throws IOException {
    Statistics wrong = new Statistics().setMin_value(int64(5)).setMax_value(int64(6));
    view("stated", ofOnePage(NEW, column(Type.INT64), wrong, List.of(int64(1), int64(9))));
    assertThatQuery("SELECT v FROM stated WHERE v = 9")
        .with(setting, false)
        .onlyIn(STAGED)
        .isNative();
  }

  /** With the deprecated bounds, found by comparing signed bytes from the first. */
  private static void inSignedOrder(String writer, SchemaElement column, List<byte[]> values)
      throws IOException {
    Statistics bounds =
        new Statistics()
            .setMin(Collections.min(values, Arrays::compare))
            .setMax(Collections.max(values, Arrays::compare))
            .setNull_count(0);
    view("stated", ofOnePage(writer, column, bounds, values));
  }

  private static void misstate(Path file, String writer, Consumer<Statistics> edit)
      throws IOException {
    editFooter(
        file,
        footer ->
            footer
                .setCreated_by(writer)
                .getRow_groups()
                .get(0)
                .getColumns()
                .forEach(chunk -> edit.accept(chunk.getMeta_data().getStatistics())));
    view("stated", file);
  }

  private static void isNativeWhere(String... filters) {
    for (String filter : filters) {
      assertThatQuery("SELECT v FROM stated WHERE " + filter).onlyIn(STAGED).isNative();
    }
    assertThatQuery("SELECT min(v), max(v) FROM stated").onlyIn(FUSED).isNative();
  }
}
