package dev.bellows.scan;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.ParquetFiles.column;
import static dev.bellows.ParquetFiles.editFooter;
import static dev.bellows.ParquetFiles.int32;
import static dev.bellows.ParquetFiles.int64;
import static dev.bellows.ParquetFiles.int96;
import static dev.bellows.ParquetFiles.ofOnePage;
import static dev.bellows.ParquetFiles.onlyFile;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Values that the engine, left alone, reads otherwise than Spark. */
class StoredValuesTest {
  private static final String OLD = "parquet-mr version 1.8.2 (build aa78e92)";
  private static final String NEW = "parquet-mr version 1.13.1 (build db41831)";

  @Test
  void keepsTheBytesOfGeoParquet() throws IOException {
    // One point is big-endian, and the other has a reference system.
    Path file =
        onlyFile(
            table(
                "stored",
                """
                SELECT unhex(IF(id = 0, '00000000013FF00000000000004000000000000000',
                  '0101000020E6100000000000000000F03F0000000000000040')) AS v FROM range(0, 2, 1, 1)"""));
    String geo =
        """
        {"version": "1.0.0", "primary_column": "v",
         "columns": {"v": {"encoding": "WKB", "geometry_types": ["Point"], "crs": null}}}""";
    editFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue("geo").setValue(geo)));
    view("stored", file);
    read("hex(v)").isNative();
  }

  @ParameterizedTest
  @CsvSource({
    "TIMESTAMP_MICROS, 1769846400000001",
    "TIMESTAMP_MICROS, -9000000000000000",
    "TIMESTAMP_MICROS, 9223372036854775807",
    "TIMESTAMP_MILLIS, -9000000000000000000"
  })
  void keepsInstantsOfAnySize(String storedAs, long micros) {
    LocalSpark.with(
        Map.of(
            "spark.sql.parquet.outputTimestampType",
            storedAs,
            "spark.sql.parquet.datetimeRebaseModeInWrite",
            "CORRECTED"),
        () ->
            table(
                "instants",
                """
                SELECT id, timestamp_micros(IF(id = 7, %dL, nullif(id, 3) * 1000)) AS at,
                  struct(at) AS inside, array(at) AS list FROM range(0, 10, 1, 2)"""
                    .formatted(micros)));
    assertThatQuery(
            """
            SELECT id, at IS NULL, at = inside.at, at = list[0], at > timestamp_micros(4000)
            FROM instants WHERE at <> timestamp_micros(1000) OR id = 3""")
        .isNative();
    assertThatQuery("SELECT id, at = list[0], inside.at = list[0], at IS NULL FROM instants")
        .isNative();
    assertThatQuery("SELECT count(DISTINCT at), count(inside.at) FROM instants").isNative();
  }

  // The engine would take the first for a time in 2020.
  @ParameterizedTest
  @CsvSource({
    "snappy, v1, false, -2150000000000000000",
    "zstd, v2, false, 9200000000000000000",
    "gzip, v1, true, -300000000000000000",
    "none, v2, true, -300000000000000000"
  })
  void leavesOnlyInt96FarFromTodayToSpark(
      String codec, String pages, boolean dictionary, long micros) {
    Path folder = newFolder().resolve("times");
    spark()
        .sql(
            """
            SELECT timestamp_micros(nullif(id %% 50, 3) * 3000000000000000 - 90000000000000000) AS near,
              array(near, NULL) AS all_near, IF(id = 777, timestamp_micros(%d), near) AS far,
              array(near, far) AS some_far FROM range(0, 1000, 1, 1)"""
                .formatted(micros))
        .write()
        .option("compression", codec)
        .option("parquet.writer.version", pages)
        .option("parquet.enable.dictionary", dictionary)
        .option("parquet.page.row.count.limit", 200)
        .parquet(folder.toString());
    view("stored", folder);
    read("unix_micros(near), unix_micros(all_near[0])").isNative();
    read("unix_micros(far)").isReplayed();
    read("unix_micros(some_far[1])").isReplayed();
  }

  @Test
  void readsInt96WhoseTimeIsOutsideItsDay() throws IOException {
    List<byte[]> values =
        List.of(int96(2440588, -1500), int96(2440588, Long.MAX_VALUE), int96(0, Long.MIN_VALUE));
    view("stored", ofOnePage(NEW, column(Type.INT96), null, values));
    read("unix_micros(v)").with("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED").isNative();
  }

  @Test
  void readsModernInt96OfTheLegacyCalendar() {
    LocalSpark.with(
        Map.of("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY"),
        () ->
            table(
                "stored",
                "SELECT TIMESTAMP'1900-01-01 00:00:00Z' AS modern, TIMESTAMP'1500-01-01' AS old FROM range(2)"));
    read("modern").isNative();
    read("old").isReplayed();
  }

  @ParameterizedTest
  @EnumSource(names = {"UINT_8", "UINT_16"})
  void leavesUnsignedValuesWithTheSignBitToSpark(ConvertedType type) throws IOException {
    SchemaElement column = column(Type.INT32).setConverted_type(type);
    List<byte[]> values = List.of(int32(1), int32(100), int32(-100));
    view(
        "stored",
        ofOnePage(OLD, column, new Statistics().setMin(int32(-100)).setMax(int32(100)), values));
    read("v").isReplayed();
    view("stored", ofOnePage(NEW, column, bounds(int32(1), int32(-100)), values));
    read("v").isReplayed();
  }

  @Test
  void keepsAsManyBitsOfAnOversizedIntegerAsSpark() throws IOException {
    Path file =
        ofOnePage(
            NEW,
            column(Type.INT32).setConverted_type(ConvertedType.INT_8),
            bounds(int32(1), int32(200)),
            List.of(int32(1), int32(200)));
    view("stored", file);
    read("v, v < 0").isNative();
    spark().read().schema("v INT").parquet(file.toString()).createOrReplaceTempView("stored");
    read("v").isReplayed();
  }

  @Test
  void leavesADecimalBeyondItsPrecisionToSpark() throws IOException {
    SchemaElement column =
        column(Type.INT32).setConverted_type(ConvertedType.DECIMAL).setPrecision(3).setScale(1);
    List<byte[]> values = List.of(int32(1), int32(70_000));
    view("stored", ofOnePage(NEW, column, bounds(values.get(0), values.get(1)), values));
    read("v > 1").isReplayed();
  }

  @Test
  void failsAsSparkDoesOnTheLastMillisecond() throws IOException {
    SchemaElement column = column(Type.INT64).setConverted_type(ConvertedType.TIMESTAMP_MILLIS);
    byte[] last = int64(Long.MAX_VALUE);
    view("stored", ofOnePage(NEW, column, bounds(last, last), List.of(last)));
    read("v > TIMESTAMP'2000-01-01'").agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
  }

  @Test
  void leavesALogicalTypeWithoutItsConvertedTypeToSpark() throws IOException {
    SchemaElement column =
        column(Type.INT32).setLogicalType(LogicalType.DECIMAL(new DecimalType(2, 9)));
    view("stored", ofOnePage(NEW, column, null, List.of(int32(123))));
    read("v").isReplayed();
  }

  private static Statistics bounds(byte[] least, byte[] greatest) {
    return new Statistics().setMin_value(least).setMax_value(greatest).setNull_count(0);
  }

  /** Distinct, so that the engine has work besides the scan. */
  private static QueryAssert read(String columns) {
    return assertThatQuery("SELECT DISTINCT " + columns + " FROM stored").onlyIn(STAGED);
  }
}
