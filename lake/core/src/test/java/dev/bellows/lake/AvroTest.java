package dev.bellows.lake;

import static dev.bellows.lake.RegistryServer.framed;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

class AvroTest extends SiteTest {
  private static final Schema FIRST =
      schema(
          "{'name': 'id', 'type': 'int'}, {'name': 'at', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}}");
  private static final Schema SECOND =
      schema(
          """
      {'name': 'id', 'type': 'long'}, {'name': 'note', 'type': ['null', 'string']},
      {'name': 'price', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 6, 'scale': 2}},
      {'name': 'kind', 'type': {'type': 'enum', 'name': 'kind', 'symbols': ['A', 'B']}},
      {'name': 'parts', 'type': {'type': 'array', 'items': {'type': 'record', 'name': 'part', 'fields': [{'name': 'sizes', 'type': {'type': 'map', 'values': 'float'}}]}}}""");
  private static final String OF_SECOND =
      "{'id': 5000000000, 'note': {'string': 'hi'}, 'price': 'd', 'kind': 'B', 'parts': [{'sizes': {'x': 1.5}}]}";
  private static final String SECOND_ROW =
      "id=5000000000 note=hi price=1.00 kind=B parts=[Record({x=1.5})]";
  private static final Schema ODD =
      schema(
          """
      {'name': 'event', 'type': [
        {'type': 'record', 'name': 'Paid', 'fields': [{'name': 'order', 'type': 'long'}]},
        {'type': 'record', 'name': 'Refunded', 'fields': [{'name': 'order', 'type': 'long'}]}]},
      {'name': 'mixed', 'type': ['null', 'long', 'string']},
      {'name': 'wei', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 65, 'scale': 30}},
      {'name': 'parent', 'type': {'type': 'record', 'name': 'link', 'fields': [{'name': 'n', 'type': 'int'}, {'name': 'next', 'type': ['null', 'link']}]}},
      {'name': 'changed', 'type': {'type': 'long', 'connect.name': 'io.debezium.time.MicroTimestamp'}},
      {'name': 'kafka_offset', 'type': ['null', 'string']}""");

  @Test
  void takesItsColumnsFromASchemaFile() throws Exception {
    Files.writeString(folder.resolve("second.avsc"), "\uFEFF" + SECOND);
    site.set("format", "avro")
        .set("avro-schema", "second.avsc")
        .set("columns", null)
        .set("partition-by", "kind");
    byte[] good = datum(SECOND, OF_SECOND);
    site.send(0, good);
    site.send(0, Arrays.copyOf(good, good.length - 3));
    // A string that claims a length of a billion.
    site.send(0, new byte[] {2, 2, (byte) 0x80, (byte) 0x80, (byte) 0x80, (byte) 0x80, 8});
    site.send(0, new byte[] {2, 8});

    site.catchUp();

    assertThat(values()).containsExactly(SECOND_ROW);
    assertThat(reasons())
        .hasSize(3)
        .allMatch(reason -> reason.startsWith("not Avro of this schema"));
  }

  @Test
  void widensColumnsAsItsSchemaChanges() throws Exception {
    try (RegistryServer registry = new RegistryServer()) {
      registry.serve(site, "avro", "1m");
      Schema fractional = schema("{'name': 'id', 'type': 'double'}");
      registry.register(1, "AVRO", FIRST.toString());
      registry.register(2, "AVRO", SECOND.toString());
      registry.register(3, "AVRO", fractional.toString());
      site.send(0, framed(1, datum(FIRST, "{'id': 1, 'at': 1000}")));
      site.catchUp();
      site.send(0, framed(2, datum(SECOND, OF_SECOND)));
      site.catchUp();
      assertThat(values()).containsExactly("id=1 at=1970-01-01T00:00:01Z", SECOND_ROW);

      site.send(0, framed(3, datum(fractional, "{'id': 21.5}")));
      site.catchUp();
    }

    assertThat(values())
        .map(row -> row.split(" ", -1)[0])
        .containsExactly("id=1.0", "id=5.0E9", "id=21.5");
  }

  @Test
  void keepsUnionsRecursionAndWideDecimalsExactly() throws Exception {
    useFile(ODD);
    site.send(0, odd("{'Refunded': {'order': 5}}", "{'string': 'seven'}", "1.5"));
    site.send(0, odd("{'Paid': {'order': 6}}", "{'long': 7}", "1e-30"));

    site.catchUp();

    String rest = " parent=Record(2, {\"n\":1,\"next\":null}) changed=2026-01-31T08:00";
    assertThat(values())
        .containsExactly(
            "event=Record(null, Record(5)) mixed=Record(null, seven) wei=1.500000000000000000"
                + rest,
            "event=Record(Record(6), null) mixed=Record(7, null)"
                + rest
                + " _rescued={wei=0.%s1, kafka_offset=\"x\"}".formatted("0".repeat(29)));
  }

  @Test
  void goesOnFillingTheColumnsOfAnEarlierTable() throws Exception {
    useFile(schema("{'name': 'other', 'type': 'int'}"));
    site.set("columns", "{event: {order: long}, mixed: long, wei: binary, changed: long}")
        .catchUp();
    useFile(ODD);
    site.send(0, odd("{'Refunded': {'order': 5}}", "{'long': 7}", "1e-28"));

    site.catchUp();

    assertThat(values())
        .singleElement()
        .asString()
        .startsWith("event=Record(5, null, Record(5)) mixed=7 wei=d changed=1769846400000000")
        .contains("wei=0.%s100".formatted("0".repeat(27)));
  }

  @Test
  void givesNoColumnATypeOrANameThatWouldBreakTheTable() throws Exception {
    Schema schema =
        schema(
            """
        {'name': 'opens', 'type': {'type': 'int', 'logicalType': 'time-millis'}},
        {'name': '_pos', 'type': 'int'}, {'name': '_rescued', 'type': 'int'},
        {'name': 'kafka_timestamp_day', 'type': 'int'}""");
    useFile(schema);
    site.send(
        0, datum(schema, "{'opens': 60000, '_pos': 1, '_rescued': 2, 'kafka_timestamp_day': 3}"));

    site.catchUp();

    assertThat(values())
        .containsExactly("opens=00:01:00 _rescued={_pos=1, _rescued=2, kafka_timestamp_day=3}");
  }

  private void useFile(Schema schema) throws IOException {
    Files.writeString(folder.resolve("schema.avsc"), schema.toString());
    site.set("format", "avro")
        .set("avro-schema", "schema.avsc")
        .set("columns", null)
        .set("partition-by", null);
  }

  private static byte[] odd(String event, String mixed, String wei) throws IOException {
    StringBuilder digits = new StringBuilder();
    for (byte each : new BigDecimal(wei).setScale(30).unscaledValue().toByteArray()) {
      digits.append("\\u%04x".formatted(each & 0xff));
    }
    return datum(
        ODD,
        "{'event': %s, 'mixed': %s, 'wei': '%s', 'parent': {'n': 2, 'next': {'link': {'n': 1, 'next': null}}}, 'changed': 1769846400000000, 'kafka_offset': %s}"
            .formatted(event, mixed, digits, wei.equals("1.5") ? "null" : "{'string': 'x'}"));
  }

  private static Schema schema(String fields) {
    return new Schema.Parser()
        .parse(
            ("{'type': 'record', 'name': 'reading', 'fields': [" + fields + "]}")
                .replace('\'', '"'));
  }

  private static byte[] datum(Schema schema, String json) throws IOException {
    Object value =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
