package dev.bellows.text;

import static dev.bellows.text.Examined.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.json.JsonRecordParser;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.NoopFilters;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JSONOptionsInRead;
import org.apache.spark.sql.catalyst.json.JsonFilters;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map;

/** JSON with a record to a line. */
record JsonFormat(Schemas schemas, JSONOptions options) implements TextFormat {
  /** Those that allow more change nothing for strict JSON. */
  private static final String OPTIONS =
      "allowComments allowUnquotedFieldNames allowSingleQuotes allowNumericLeadingZeros"
          + " allowNonNumericNumbers allowBackslashEscapingAnyCharacter allowUnquotedControlChars"
          + " useUnsafeRow primitivesAsString prefersDecimal dropFieldIfAllNull inferTimestamp"
          + " ignoreNullFields pretty writeNonAsciiCharacterAsCodePoint";

  /** A null struct costs Spark's row nothing, and a batch a null for each field beneath it. */
  private static final int MOST_NESTED_FIELDS = 128;

  /** Throws if the scan must stay on Spark. */
  static JsonFormat of(
      StructType table, StructType required, Map<String, String> given, SQLConf conf) {
    Examined.checkOptions(given, JSONOptions.getAllOptions(), OPTIONS);
    JSONOptions options =
        new JSONOptionsInRead(given, conf.sessionLocalTimeZone(), conf.columnNameOfCorruptRecord());
    refuseIf(options.multiLine(), "the option multiLine");
    refuseIf(
        options.encoding().exists(name -> !Charset.forName(name).equals(UTF_8)),
        "the option encoding for JSON, other than UTF-8");
    Schemas schemas = Schemas.of(table, required, options.columnNameOfCorruptRecord());
    JsonRecordParser unused = JsonRecordParser.ofLines(schemas.parsed(), options);
    refuseIf(
        Stream.of(required.fields())
                .mapToInt(column -> fieldsWithin(Types.of(column.dataType())))
                .sum()
            > MOST_NESTED_FIELDS,
        "reading over " + MOST_NESTED_FIELDS + " nested fields from JSON");
    return new JsonFormat(schemas, options);
  }

  private static int fieldsWithin(ValueType type) {
    int own = type instanceof ValueType.Struct ? type.parts().size() : 0;
    return own + type.parts().stream().mapToInt(JsonFormat::fieldsWithin).sum();
  }

  @Override
  public Option<byte[]> lineSeparator() {
    return options.lineSeparatorInRead();
  }

  @Override
  public StructFilters filters(List<Filter> pushed) {
    return SQLConf.get().jsonFilterPushDown()
        ? new JsonFilters(Scala.seq(pushed), schemas.parsed())
        : new NoopFilters();
  }

  @Override
  public LineParser open(PartitionedFile file, Lines lines, RowFilter filter) {
    return new JsonLineParser(schemas, options, filter);
  }
}
