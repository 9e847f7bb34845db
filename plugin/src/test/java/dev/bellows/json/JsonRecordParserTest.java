package dev.bellows.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.columnar.ValueSink;
import dev.bellows.interop.Scala;
import dev.bellows.json.JsonRecordParser.Outcome;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.CreateJacksonParser;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.BadRecordException;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the parser to the rows that Spark's makes of a file's lines. */
class JsonRecordParserTest {
  private static final int RECORDS = Integer.getInteger("bellows.records", 2_000);
  private static final String NESTED =
      "a struct<a: int, b: array<string>>, b array<struct<a: double, c: array<long>>>,"
          + " c map<string, struct<a: string>>, `é` string";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a boolean, b byte, c short, d int, e long",
        "a float, b double, c decimal(12, 2), d decimal(38, 10)",
        "a string, b binary, `a long name of a field` string",
        "a date, b timestamp, c timestamp_ntz",
        NESTED
      })
  void takesCleanRecordsAndAgreesOnTheOthers(String ddl) {
    StructType schema = StructType.fromDDL(ddl);
    assertThat(compare(schema, Map.of(), random -> JsonSamples.clean(schema, random)))
        .containsOnlyKeys(Outcome.TAKEN);
    assertThat(compare(schema, Map.of(), random -> JsonSamples.mixed(schema, random)))
        .containsOnlyKeys(Outcome.TAKEN, Outcome.PARTIAL, Outcome.DECLINED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "encoding=UTF-8",
        "allowComments=true",
        "allowNumericLeadingZeros=true",
        "timeZone=Asia/Kolkata",
        "timestampFormat=yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]",
        "timestampNTZFormat=yyyy-MM-dd'T'HH:mm:ss",
        "dateFormat=yyyy-dd-MM",
        "maxNestingDepth=2",
        "maxStringLen=200"
      })
  void followsAnOption(String option) {
    StructType schema = StructType.fromDDL("a string, b date, c timestamp, d timestamp_ntz");
    String[] parts = option.split("=", 2);
    assertThat(
            compare(
                schema, Map.of(parts[0], parts[1]), random -> JsonSamples.mixed(schema, random)))
        .containsKey(Outcome.TAKEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.sql.json.enableExactStringParsing=false",
        "spark.sql.json.enablePartialResults=false",
        "spark.sql.legacy.json.allowEmptyString.enabled=true"
      })
  void followsASetting(String setting) {
    StructType schema = StructType.fromDDL(NESTED + ", d int");
    SQLConf conf = new SQLConf();
    String[] parts = setting.split("=", 2);
    conf.setConfString(parts[0], parts[1]);
    assertThat(
            SQLConf.<Map<Outcome, Integer>>withExistingConf(
                conf, () -> compare(schema, Map.of(), random -> JsonSamples.mixed(schema, random))))
        .containsKey(Outcome.TAKEN);
  }

  @Test
  void checksRecordsOfWhichNoFieldIsRead() {
    assertThat(compare(new StructType(), Map.of(), JsonSamples::any))
        .containsOnlyKeys(Outcome.TAKEN, Outcome.DECLINED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"c0af", "eda080", "f4908080", "e282", "80", "ff"})
  void declinesInvalidUtf8(String hex) {
    byte[] record = HexFormat.of().parseHex("7b2278223a22" + hex + "227d");
    JsonRecordParser parser =
        JsonRecordParser.ofLines(StructType.fromDDL("a int"), options(Map.of()));
    assertThat(parser.parse(record, 0, record.length)).isFalse();
  }

  @Test
  void namesWhatItCannotRead() {
    StructType withDefault =
        new StructType()
            .add(
                "a",
                DataType.fromDDL("int"),
                true,
                new MetadataBuilder().putString("EXISTS_DEFAULT", "1").build());
    assertThatThrownBy(() -> JsonRecordParser.ofLines(withDefault, options(Map.of())))
        .hasMessageContaining("a default value");
    assertThatThrownBy(
            () ->
                JsonRecordParser.ofLines(
                    StructType.fromDDL("a date"), options(Map.of("locale", "de-DE"))))
        .hasMessageContaining("the locale de_DE");
  }

  private static JSONOptions options(Map<String, String> options) {
    return new JSONOptions(Scala.map(options), "America/Los_Angeles", "_corrupt_record");
  }

  private static Map<Outcome, Integer> compare(
      StructType schema, Map<String, String> given, Function<Random, String> records) {
    JSONOptions options = options(given);
    JsonRecordParser parser = JsonRecordParser.ofLines(schema, options);
    JacksonParser spark = new JacksonParser(schema, options, true, Scala.seq(List.of()));
    Random random = new Random(schema.toDDL().hashCode());
    Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    for (int i = 0; i < RECORDS; i++) {
      String record = records.apply(random);
      // What lies around a record must not count.
      byte[] buffer = ("[" + record + "1\"}]}").getBytes(UTF_8);
      Outcome outcome = parser.read(buffer, 1, buffer.length - 5);
      outcomes.merge(outcome, 1, Integer::sum);
      if (outcome != Outcome.DECLINED) {
        Recorder values = new Recorder();
        parser.write(values, 0);
        values.seen.add(outcome);
        assertThat(values.seen).as(record).isEqualTo(bySpark(spark, schema, record));
      }
    }
    return outcomes;
  }

  private static List<Object> bySpark(JacksonParser spark, StructType schema, String record) {
    List<InternalRow> rows;
    Outcome outcome = Outcome.TAKEN;
    try {
      rows =
          Scala.list(
              spark.parse(
                  new Text(record),
                  (factory, line) ->
                      spark.options().encoding().isEmpty()
                          ? CreateJacksonParser.text(factory, line)
                          : CreateJacksonParser.text(
                              spark.options().encoding().get(), factory, line),
                  line -> UTF8String.fromString(record)));
    } catch (Exception e) {
      rows = List.of(((BadRecordException) e).partialResults().apply());
      outcome = Outcome.PARTIAL;
    }
    Recorder values = new Recorder();
    rows.forEach(row -> values.add(row, schema));
    values.seen.add(outcome);
    return values.seen;
  }

  /** Notes the values of all levels in one list. */
  private static final class Recorder implements ValueSink {
    final List<Object> seen = new ArrayList<>();

    void add(Object value, DataType type) {
      if (value == null) {
        setNull(0);
      } else if (value instanceof InternalRow row) {
        setStruct(0);
        for (int i = 0; i < row.numFields(); i++) {
          DataType field = ((StructType) type).fields()[i].dataType();
          add(row.get(i, field), field);
        }
      } else if (value instanceof ArrayData array) {
        addElements(0, array.numElements());
        Stream.of(array.array()).forEach(item -> add(item, ((ArrayType) type).elementType()));
      } else if (value instanceof MapData map) {
        addElements(0, map.numElements());
        for (int i = 0; i < map.numElements(); i++) {
          setStruct(0);
          add(map.keyArray().array()[i], ((MapType) type).keyType());
          add(map.valueArray().array()[i], ((MapType) type).valueType());
        }
      } else if (value instanceof UTF8String text) {
        add(text.getBytes(), type);
      } else if (value instanceof byte[] bytes) {
        setBytes(0, bytes, 0, bytes.length);
      } else if (value instanceof Decimal decimal) {
        seen.add(decimal.toJavaBigDecimal().unscaledValue());
      } else if (value instanceof Float number) {
        setBits(0, Float.floatToRawIntBits(number));
      } else if (value instanceof Double number) {
        setBits(0, Double.doubleToRawLongBits(number));
      } else {
        setBits(0, value instanceof Boolean truth ? (truth ? 1 : 0) : ((Number) value).longValue());
      }
    }

    @Override
    public void setNull(int row) {
      seen.add("null");
    }

    @Override
    public void setBits(int row, long bits) {
      seen.add(BigInteger.valueOf(bits));
    }

    @Override
    public void setWide(int row, long lower, long upper) {
      seen.add(
          BigInteger.valueOf(upper)
              .shiftLeft(Long.SIZE)
              .add(new BigInteger(Long.toUnsignedString(lower))));
    }

    @Override
    public void setBytes(int row, byte[] bytes, int from, int length) {
      seen.add(Arrays.toString(Arrays.copyOfRange(bytes, from, from + length)));
    }

    @Override
    public void setStruct(int row) {
      seen.add("struct");
    }

    @Override
    public int addElements(int row, int count) {
      seen.add(count + " elements");
      return 0;
    }

    @Override
    public ValueSink part(int position) {
      return this;
    }
  }
}
