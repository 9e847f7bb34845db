package dev.bellows.text;

import static dev.bellows.text.Examined.refuseIf;

import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.NoopFilters;
import org.apache.spark.sql.catalyst.OrderedFilters;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map;

/** CSV with a record to a line. */
record CsvFormat(Schemas schemas, CSVOptions options, boolean prunesColumns) implements TextFormat {
  private static final String OPTIONS =
      "sep delimiter quote escape charToEscapeQuoteEscaping unescapedQuoteHandling comment header"
          + " enforceSchema ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace nullValue emptyValue"
          + " nanValue positiveInf negativeInf maxColumns maxCharsPerColumn"
          + " inferSchema preferDate escapeQuotes quoteAll extension codec";

  /** Throws if the scan must stay on Spark. */
  static CsvFormat of(
      StructType table, StructType required, Map<String, String> given, SQLConf conf) {
    Examined.checkOptions(given, CSVOptions.getAllOptions(), OPTIONS);
    CSVOptions options =
        new CSVOptions(
            given,
            conf.csvColumnPruning(),
            conf.sessionLocalTimeZone(),
            conf.columnNameOfCorruptRecord());
    Schemas schemas = Schemas.of(table, required, options.columnNameOfCorruptRecord());
    checkSyntax(options);

    refuseIf(
        Stream.of(table.fieldNames()).distinct().count() < table.size(),
        "two CSV columns of one name");
    refuseIf(
        !Stream.of(required.fields()).allMatch(StructField::nullable),
        "a CSV column that is not nullable");
    CsvFormat format = new CsvFormat(schemas, options, conf.csvColumnPruning());
    CsvRecordParser unused = format.recordParser();
    return format;
  }

  private static void checkSyntax(CSVOptions options) {
    refuseIf(options.multiLine(), "the option multiLine");
    refuseIf(options.inputBufferSize().isDefined(), SQLConf.CSV_INPUT_BUFFER_SIZE().key());
    // It can keep a part of one line for the next.
    refuseIf(
        options.unescapedQuoteHandling() == UnescapedQuoteHandling.BACK_TO_DELIMITER,
        "BACK_TO_DELIMITER for the option unescapedQuoteHandling");
    refuseIf(!isMark(options.quote()), "this character for the option quote");
    refuseIf(!isMark(options.escape()), "this character for the option escape");
    refuseIf(
        options.charToEscapeQuoteEscaping().isDefined()
            && (options.escape() == options.quote()
                || !options.charToEscapeQuoteEscaping().get().equals(options.escape())),
        "this character for the option charToEscapeQuoteEscaping");
    String delimiter = options.delimiter();
    refuseIf(
        delimiter.length() != 1 || delimiter.charAt(0) > Byte.MAX_VALUE,
        "more than one byte for the option sep");
    refuseIf(
        ("\0\r\n" + options.quote() + options.escape()).contains(delimiter),
        "this character for the option sep");
  }

  /** NUL stands for none. */
  private static boolean isMark(char character) {
    return character == 0 || (character > ' ' && character < Byte.MAX_VALUE);
  }

  CsvRecordParser recordParser() {
    return new CsvRecordParser(schemas, options, prunesColumns);
  }

  @Override
  public Option<byte[]> lineSeparator() {
    return options.lineSeparatorInRead();
  }

  @Override
  public StructFilters filters(List<Filter> pushed) {
    return SQLConf.get().csvFilterPushDown()
        ? new OrderedFilters(Scala.seq(pushed), schemas.parsed())
        : new NoopFilters();
  }

  @Override
  public LineParser open(PartitionedFile file, Lines lines, RowFilter filter) {
    CsvLineParser parser = new CsvLineParser(this, filter);
    parser.takeHeader(file, lines);
    return parser;
  }
}
