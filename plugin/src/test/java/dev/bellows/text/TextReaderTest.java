package dev.bellows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.bellows.LocalSpark;
import dev.bellows.json.JsonSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import scala.Option;

/** The reader against Spark's own, file by file. */
class TextReaderTest {
  private static final int FILES =
      Integer.getInteger("files", Boolean.getBoolean("long") ? 3000 : 150);
  private static final long SEED = Long.getLong("seed", 1);
  private static final String CORRUPT = "_corrupt_record";

  private static final List<StructType> CSV =
      schemas(
          "s STRING, t STRING, u STRING",
          "s STRING",
          "n INT, s STRING, d DOUBLE, b BOOLEAN, m DECIMAL(9, 2), t STRING",
          "y TINYINT, h SMALLINT, l BIGINT, f FLOAT, w DECIMAL(30, 4), s STRING",
          "s STRING, day DATE, at TIMESTAMP, local TIMESTAMP_NTZ");
  private static final List<StructType> JSON =
      schemas(
          "n INT, s STRING, d DOUBLE, b BOOLEAN, m DECIMAL(9, 2), at TIMESTAMP",
          "s STRING, a ARRAY<STRUCT<x: BIGINT, y: ARRAY<STRING>>>, w DECIMAL(30, 4), day DATE",
          "m MAP<STRING, ARRAY<INT>>, r STRUCT<f: FLOAT, q: STRUCT<b: BOOLEAN>>, s STRING");

  /** Each changes Spark's parsers. */
  private static final List<Map.Entry<String, String>> SETTINGS =
      List.of(
          Map.entry("spark.sql.csv.parser.columnPruning.enabled", "false"),
          Map.entry("spark.sql.csv.filterPushdown.enabled", "false"),
          Map.entry("spark.sql.json.filterPushdown.enabled", "false"),
          Map.entry("spark.sql.json.enableExactStringParsing", "false"),
          Map.entry("spark.sql.json.enablePartialResults", "false"),
          Map.entry("spark.sql.legacy.json.allowEmptyString.enabled", "true"),
          Map.entry("spark.sql.legacy.csv.enableDateTimeParsingFallback", "false"),
          Map.entry("spark.sql.legacy.json.enableDateTimeParsingFallback", "false"),
          Map.entry("spark.sql.legacy.timeParserPolicy", "EXCEPTION"));

  @BeforeAll
  static void session() {
    LocalSpark.spark();
  }

  private static List<StructType> schemas(String... ddl) {
    return Stream.of(ddl).map(StructType::fromDDL).toList();
  }

  @Test
  void readsDirtyCsvAsSparkDoes() {
    ReaderAssert reader = new ReaderAssert(true);
    for (long seed = SEED; seed < SEED + FILES; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      CsvSamples samples = new CsvSamples(random);
      StructType stored = CSV.get(random.nextInt(CSV.size()));
      StructType table = stored.add(CORRUPT, DataTypes.StringType);
      byte[] file = samples.file(stored, 300, 4 << random.nextInt(5));
      readsAsSpark(reader, file, table, samples.options, random);
    }
    assertThat(reader.fastLines).isGreaterThan(reader.sparksLines);
  }

  @Test
  void readsDirtyJsonAsSparkDoes() {
    ReaderAssert reader = new ReaderAssert(false);
    for (long seed = SEED; seed < SEED + FILES / 3; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      StructType stored = JSON.get(random.nextInt(JSON.size()));
      StructType table = stored.add(CORRUPT, DataTypes.StringType);
      Map<String, String> options = new HashMap<>();
      options.put(
          "mode",
          List.of("PERMISSIVE", "PERMISSIVE", "DROPMALFORMED", "PERMISSIVE", "FAILFAST")
              .get(random.nextInt(5)));
      Stream.of(
              Map.entry("allowComments", "true"),
              Map.entry("allowSingleQuotes", "false"),
              Map.entry("encoding", "UTF-8"),
              Map.entry("lineSep", "\n"))
          .filter(option -> random.nextInt(4) == 0)
          .forEach(option -> options.put(option.getKey(), option.getValue()));
      String lines =
          Stream.generate(() -> JsonSamples.mixed(stored, random).replaceAll("[\r\n]", " "))
              .limit(300)
              .collect(Collectors.joining(random.nextBoolean() ? "\n" : "\r\n"));
      byte[] file = lines.getBytes(UTF_8);
      for (int broken = 0; broken < 5; broken++) {
        file[random.nextInt(file.length)] = (byte) random.nextInt();
      }
      readsAsSpark(reader, file, table, options, random);
    }
    assertThat(reader.fastLines).isGreaterThan(reader.sparksLines / 2);
  }

  /** With some of the columns, and perhaps with filters and other settings. */
  private static void readsAsSpark(
      ReaderAssert reader,
      byte[] file,
      StructType table,
      Map<String, String> options,
      Random random) {
    StructType required = some(table, random);
    List<Filter> filters =
        Stream.generate(() -> filter(required, random))
            .limit(required.isEmpty() ? 0 : random.nextInt(3))
            .toList();
    Map<String, String> settings =
        SETTINGS.stream()
            .filter(setting -> random.nextInt(4) == 0)
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    LocalSpark.with(
        settings,
        () -> {
          assertThatCode(() -> reader.readsAsSpark(file, table, required, options, filters))
              .as("with %s", settings)
              .doesNotThrowAnyException();
          return null;
        });
  }

  private static Filter filter(StructType schema, Random random) {
    String column = schema.fieldNames()[random.nextInt(schema.size())];
    return switch (random.nextInt(4)) {
      case 0 -> new IsNull(column);
      case 1 -> new Or(new IsNull(column), filter(schema, random));
      default -> column.equals("s") ? new GreaterThan(column, "a") : new IsNotNull(column);
    };
  }

  /** All of the columns, or any but the corrupt records alone, which Spark refuses. */
  private static StructType some(StructType table, Random random) {
    boolean takesAll = random.nextBoolean();
    StructField[] fields =
        Stream.of(table.fields())
            .filter(field -> (takesAll && !field.name().equals(CORRUPT)) || random.nextBoolean())
            .toArray(StructField[]::new);
    return fields.length == 1 && fields[0].name().equals(CORRUPT) ? table : new StructType(fields);
  }

  @Test
  void takesCleanLinesItselfAndDropsWhatSparksFiltersDrop() throws IOException {
    List<Filter> filters =
        List.of(new Or(new GreaterThan("s", "a"), new IsNull("s")), new IsNotNull("n"));
    StructType csv = CSV.get(2);
    CsvSamples samples = new CsvSamples(new Random(SEED));
    samples.options.clear();
    ReaderAssert reader = new ReaderAssert(true);
    reader.readsAsSpark(samples.file(csv, 9000, 1 << 28), csv, csv, Map.of(), filters);
    assertThat(reader.sparksLines).isLessThan(90);

    StructType json = JSON.get(1);
    Random random = new Random(SEED);
    String lines =
        Stream.generate(() -> JsonSamples.clean(json, random).replaceAll("[\r\n]", " "))
            .limit(9000)
            .collect(Collectors.joining("\n"));
    reader = new ReaderAssert(false);
    reader.readsAsSpark(
        lines.getBytes(UTF_8), json, json, Map.of(), List.of(filters.get(0), new IsNotNull("a")));
    assertThat(reader.sparksLines).isLessThan(90);
  }

  @Test
  void stopsReadingAJsonRecordWhereSparksFilterDoes() throws IOException {
    StructType schema = JSON.get(0);
    List<Filter> filters = List.of(new IsNull("b"));
    byte[] lines =
        """
        {"b": true, "n": not JSON
        {"n": "misfit", "b": false}
        {"b": truest}
        {"b": true, "s": "caf\u00e9"}
        {"n": 1}
        """
            .getBytes(ISO_8859_1);
    ReaderAssert reader = new ReaderAssert(false);
    reader.readsAsSpark(lines, schema, schema, Map.of(), filters);
    assertThat(reader.sparksLines).isEqualTo(1);
    reader.readsAsSpark(lines, schema, schema, Map.of("encoding", "UTF-8"), filters);
  }

  @Test
  @Timeout(60)
  void boundsBatchesInBytesAndReadsLongLines() throws IOException {
    StructType schema = CSV.get(0);
    String wide = "a,b," + "x".repeat(20_000) + "\n";
    ReaderAssert reader = new ReaderAssert(true);
    reader.readsAsSpark(wide.repeat(500).getBytes(UTF_8), schema, schema, Map.of(), List.of());
    assertThat(reader.largestBatch).isLessThan(LineBatches.FULL_BYTES + 100_000);

    String longest = "a,b,c\n1,\"" + "\\\"x".repeat(3_000_000) + "\",3\r\n4,5,6";
    reader = new ReaderAssert(true);
    reader.readsAsSpark(longest.getBytes(UTF_8), schema, schema, Map.of(), List.of());
    assertThat(reader.fastLines).isEqualTo(2);

    // One line gives all these rows.
    String array = "[" + ("{\"s\":\"" + "x".repeat(20_000) + "\"},").repeat(500) + "{}]";
    reader = new ReaderAssert(false);
    reader.readsAsSpark(array.getBytes(UTF_8), schema, schema, Map.of(), List.of());
    assertThat(reader.largestBatch).isLessThan(LineBatches.FULL_BYTES + 100_000);
  }

  @Test
  void splitsLinesAsHadoopDoes() throws IOException {
    List<String> pieces = List.of("\n", "\r", "\r\n", "a", "bcdefghijk", "\u00ef\u00bb\u00bf");
    Path file = LocalSpark.newFolder().resolve("lines.txt");
    Configuration hadoop = LocalSpark.spark().sparkContext().hadoopConfiguration();
    Random random = new Random(SEED);
    for (int round = 0; round < FILES; round++) {
      // Some end a line just where the buffer ends.
      StringBuilder text = new StringBuilder(round % 4 == 0 ? "x".repeat(4090 + round % 16) : "");
      random.ints(random.nextInt(12), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      Files.writeString(file, text, ISO_8859_1);
      for (int start = 0, length; start < text.length(); start += length) {
        length =
            Math.min(
                text.length() - start, 1 + random.nextInt(start > 20 && start < 4080 ? 3000 : 12));
        PartitionedFile split = ReaderAssert.split(file, start, length);
        Lines plain =
            new PlainLines(
                split.toPath().getFileSystem(hadoop).open(split.toPath()), start, length);
        assertThat(all(plain))
            .as("round %d from %d", round, start)
            .isEqualTo(all(new HadoopLines(split, Option.empty(), hadoop)));
      }
    }
  }

  private static List<String> all(Lines lines) {
    List<String> all = new ArrayList<>();
    while (lines.advance()) {
      all.add(new String(lines.bytes, lines.from, lines.to - lines.from, ISO_8859_1));
    }
    return all;
  }
}
