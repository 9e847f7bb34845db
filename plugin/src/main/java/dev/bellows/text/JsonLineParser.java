package dev.bellows.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.interop.Scala;
import dev.bellows.json.JsonRecordParser;
import dev.bellows.json.JsonRecordParser.Outcome;
import java.util.function.Supplier;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.CreateJacksonParser;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** The two parsers of one split of a file of JSON lines. */
final class JsonLineParser implements LineParser {
  private final @Nullable JsonRecordParser records;
  private final boolean keepsPartialRows;
  private final RowFilter filter;
  private final boolean isFiltered;

  /** Whether Spark may fail on bytes that come after the field by which it would drop the line. */
  private final boolean decodesAhead;

  private final Supplier<FailureSafeParser<Text>> sparks;
  private final Text text = new Text();

  JsonLineParser(Schemas schemas, JSONOptions options, RowFilter filter) {
    this.filter = filter;
    isFiltered = !filter.pushed().isEmpty();
    decodesAhead = options.encoding().isDefined();
    records = Examined.inTask(() -> JsonRecordParser.ofLines(schemas.parsed(), options));
    keepsPartialRows = schemas.keepsPartialRows(options.parseMode());
    sparks = Suppliers.memoize(() -> sparksParser(schemas, options, Scala.seq(filter.pushed())));
  }

  private static FailureSafeParser<Text> sparksParser(
      Schemas schemas, JSONOptions options, Seq<Filter> filters) {
    JacksonParser parser = new JacksonParser(schemas.parsed(), options, true, filters);
    Function2<JsonFactory, Text, JsonParser> tokens =
        (factory, line) ->
            options.encoding().isEmpty()
                ? CreateJacksonParser.text(factory, line)
                : CreateJacksonParser.text(options.encoding().get(), factory, line);
    return new FailureSafeParser<>(
        line ->
            parser.parse(
                line, tokens, bad -> UTF8String.fromBytes(bad.getBytes(), 0, bad.getLength())),
        options.parseMode(),
        schemas.required(),
        options.columnNameOfCorruptRecord());
  }

  @Override
  public Verdict parse(byte[] line, int from, int to, ColumnBuilder[] columns, int row) {
    JsonRecordParser parser = records;
    if (parser == null) {
      return Verdict.DECLINED;
    }
    Outcome outcome;
    if (isFiltered) {
      filter.startRow();
      outcome =
          parser.read(
              line,
              from,
              to,
              field -> filter.tests(field) && drops(parser, field, columns[field], row));
    } else {
      outcome = parser.read(line, from, to);
    }
    if (outcome == Outcome.TAKEN || (outcome == Outcome.PARTIAL && keepsPartialRows)) {
      parser.write(columns, row);
      return Verdict.ROW;
    }
    return outcome == Outcome.DROPPED && (!decodesAhead || Utf8.isWellFormed(line, from, to - from))
        ? Verdict.NO_ROW
        : Verdict.DECLINED;
  }

  private boolean drops(JsonRecordParser parser, int field, ColumnBuilder column, int row) {
    parser.writeEarly(field, column, row);
    return filter.drops(field, column);
  }

  @Override
  public Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to) {
    text.set(line, from, to - from);
    return sparks.get().parse(text);
  }
}
