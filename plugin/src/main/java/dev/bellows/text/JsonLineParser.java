package dev.bellows.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Suppliers;
import dev.bellows.columnar.ValueSink;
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
  private final Supplier<FailureSafeParser<Text>> sparks;
  private final Text text = new Text();

  JsonLineParser(Schemas schemas, JSONOptions options, Seq<Filter> filters) {
    records = Examined.inTask(() -> JsonRecordParser.ofLines(schemas.parsed(), options));
    keepsPartialRows = schemas.keepsPartialRows(options.parseMode());
    sparks = Suppliers.memoize(() -> sparksParser(schemas, options, filters));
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
  public boolean parse(byte[] line, int from, int to, ValueSink[] columns, int row) {
    if (records == null) {
      return false;
    }
    Outcome outcome = records.read(line, from, to);
    boolean isTaken = outcome == Outcome.TAKEN || (outcome == Outcome.PARTIAL && keepsPartialRows);
    if (isTaken) {
      records.write(columns, row);
    }
    return isTaken;
  }

  @Override
  public Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to) {
    text.set(line, from, to - from);
    return sparks.get().parse(text);
  }
}
