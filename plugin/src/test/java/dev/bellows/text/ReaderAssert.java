package dev.bellows.text;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.TypedText;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.columnar.SparkRows;
import dev.bellows.interop.Scala;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Iterator;

/** Compares the reading of files with that of Spark's own format, with no job. */
final class ReaderAssert {
  private final boolean isCsv;
  private final Path file = LocalSpark.newFolder().resolve("lines.txt");

  /** Over all files so far. */
  long fastLines;

  long sparksLines;
  long largestBatch;

  ReaderAssert(boolean isCsv) {
    this.isCsv = isCsv;
  }

  static PartitionedFile split(Path file, long start, long length) {
    return new PartitionedFile(
        InternalRow.empty(),
        SparkPath.fromUri(file.toUri()),
        start,
        length,
        new String[0],
        0,
        0,
        Scala.map(Map.of()));
  }

  /** The same rows in the same order, and then the same error, if any. */
  void readsAsSpark(
      byte[] content,
      StructType table,
      StructType required,
      Map<String, String> options,
      List<Filter> filters)
      throws IOException {
    Files.write(file, content);
    PartitionedFile whole = split(file, 0, content.length);
    Configuration hadoop = spark().sparkContext().hadoopConfiguration();
    StructType none = new StructType();
    FileFormat sparks = isCsv ? new CSVFileFormat() : new JsonFileFormat();
    List<Object> expected =
        outcome(
            rows ->
                Scala.iterator(
                        sparks
                            .buildReaderWithPartitionValues(
                                spark(),
                                table,
                                none,
                                required,
                                Scala.seq(filters),
                                Scala.map(options),
                                hadoop)
                            .apply(whole))
                    .forEachRemaining(rows));

    SQLConf conf = SQLConf.get();
    TextFormat format =
        isCsv
            ? CsvFormat.of(table, required, Scala.map(options), conf)
            : JsonFormat.of(table, required, Scala.map(options), conf);
    SparkRows asRows =
        new SparkRows(Stream.of(required.fields()).map(StructField::dataType).toList());
    List<Object> actual =
        outcome(
            rows ->
                new TextReader(new Counting(format), filters, none, false)
                    .read(whole, hadoop)
                    .forEachRemaining(
                        batch ->
                            Scala.iterator(asRows.of(measured(batch))).forEachRemaining(rows)));

    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      if (!expected.get(i).equals(actual.get(i))) {
        assertThat(shown(actual.get(i), required))
            .as("row %d of %s in %s, with %s %s", i, required.toDDL(), file, options, filters)
            .isEqualTo(shown(expected.get(i), required));
      }
    }
    assertThat(actual.size()).as("rows of %s with %s", file, options).isEqualTo(expected.size());
  }

  private Batch measured(Batch batch) {
    largestBatch = Math.max(largestBatch, batch.bytes());
    return batch;
  }

  private static List<Object> outcome(Consumer<Consumer<InternalRow>> read) {
    List<Object> outcome = new ArrayList<>();
    try {
      read.accept(row -> outcome.add(row.copy()));
    } catch (Exception | AssertionError e) {
      // The tokenizer's message counts the lines that it has seen.
      outcome.add(e.getClass() + ": " + String.valueOf(e.getMessage()).lines().findFirst());
    }
    return outcome;
  }

  private static String shown(Object item, StructType schema) {
    return item instanceof InternalRow
        ? TypedText.of(CatalystTypeConverters.convertToScala(item, schema))
        : item.toString();
  }

  private final class Counting implements TextFormat {
    private static final long serialVersionUID = 1L;

    private final TextFormat format;

    Counting(TextFormat format) {
      this.format = format;
    }

    @Override
    public Schemas schemas() {
      return format.schemas();
    }

    @Override
    public Option<byte[]> lineSeparator() {
      return format.lineSeparator();
    }

    @Override
    public StructFilters filters(List<Filter> pushed) {
      return format.filters(pushed);
    }

    @Override
    public LineParser open(PartitionedFile split, Lines lines, RowFilter filter) {
      LineParser parser = format.open(split, lines, filter);
      return new LineParser() {
        @Override
        public Verdict parse(byte[] line, int from, int to, ColumnBuilder[] columns, int row) {
          Verdict verdict = parser.parse(line, from, to, columns, row);
          fastLines += verdict == Verdict.DECLINED ? 0 : 1;
          return verdict;
        }

        @Override
        public Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to) {
          sparksLines++;
          return parser.parseWithSpark(line, from, to);
        }
      };
    }
  }
}
