package dev.bellows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.univocity.parsers.common.ParsingContext;
import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.columnar.ValueSink;
import dev.bellows.interop.Scala;
import java.nio.charset.Charset;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVExprUtils;
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** The two parsers of one split of a CSV file. */
final class CsvLineParser implements LineParser {
  private final CsvFormat format;
  private final Charset charset;
  private final RowFilter filter;
  private final int[] tested;

  private final UnivocityParser sparks;
  private final FailureSafeParser<String> byMode;
  private boolean isPastFirstRecord;

  /** Null if all further lines are Spark's. */
  private @Nullable CsvRecordParser records;

  CsvLineParser(CsvFormat format, RowFilter filter) {
    this.filter = filter;
    tested = IntStream.range(0, format.schemas().parsed().size()).filter(filter::tests).toArray();
    this.format = format;
    CSVOptions options = format.options();
    Schemas schemas = format.schemas();
    charset = Charset.forName(options.charset());
    records = Examined.inTask(format::recordParser);
    sparks =
        new UnivocityParser(
            schemas.stored(), schemas.parsed(), options, Scala.seq(filter.pushed()));
    byMode =
        new FailureSafeParser<>(
            line -> sparks.parse().apply(line).toList(),
            options.parseMode(),
            schemas.required(),
            options.columnNameOfCorruptRecord());
  }

  /** Spark's own code finds and checks it. */
  void takeHeader(PartitionedFile file, Lines lines) {
    Schemas schemas = format.schemas();
    CSVHeaderChecker checker =
        new CSVHeaderChecker(
            format.prunesColumns() ? schemas.parsed() : schemas.stored(),
            format.options(),
            "CSV file: " + file.urlEncodedPath(),
            file.start() == 0);
    // It takes the header at once, and the other lines only as its rows are read.
    Iterator<InternalRow> unused =
        UnivocityParser.parseIterator(
            Scala.iterator(
                new AbstractIterator<String>() {
                  @Override
                  protected @Nullable String computeNext() {
                    return lines.advance()
                        ? decoded(lines.bytes, lines.from, lines.to)
                        : endOfData();
                  }
                }),
            sparks,
            checker,
            schemas.required());
  }

  @Override
  public Verdict parse(byte[] line, int from, int to, ColumnBuilder[] columns, int row) {
    if (records == null || !takes(records, line, from, to, columns, row)) {
      return Verdict.DECLINED;
    }
    for (int column : tested) {
      if (records.hasFailed(column)) {
        filter.passOver(column);
      } else if (filter.drops(column, columns[column])) {
        return Verdict.NO_ROW;
      }
    }
    return Verdict.ROW;
  }

  private boolean takes(
      CsvRecordParser records, byte[] line, int from, int to, ValueSink[] columns, int row) {
    if (!isPastFirstRecord) {
      // The tokenizer reads its first record by other rules, so that must be the split's first.
      ParsingContext seen = sparks.tokenizer().getContext();
      isPastFirstRecord = records.onlyCounts() || (seen != null && seen.currentRecord() > 0);
      if (!isPastFirstRecord) {
        return false;
      }
    }
    if (charset.equals(UTF_8)) {
      return records.parse(line, from, to, columns, row);
    }
    byte[] text = decoded(line, from, to).getBytes(UTF_8);
    return records.parse(text, 0, text.length, columns, row);
  }

  @Override
  public Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to) {
    if (records != null) {
      records.standIn().ifPresent(sparks.tokenizer()::parseLine);
    }
    String text = decoded(line, from, to);
    if (text.contains("\n") || format.options().lineSeparator().exists(text::contains)) {
      // The tokenizer may stop within this line, and then starts the next one at that place.
      records = null;
    }
    Iterator<String> one = Scala.iterator(Iterators.singletonIterator(text));
    return CSVExprUtils.filterCommentAndEmpty(one, format.options()).flatMap(byMode::parse);
  }

  private String decoded(byte[] line, int from, int to) {
    return new String(line, from, to - from, charset);
  }
}
