package dev.bellows.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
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
  void followsARegistryAndWaitsOutItsFailures() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/schemas/ids/",
        exchange -> {
          Schema schema =
              Map.of("1", FIRST, "2", SECOND)
                  .get(exchange.getRequestURI().getPath().substring("/schemas/ids/".length()));
          byte[] body =
              new ObjectMapper()
                  .writeValueAsBytes(
                      schema == null
                          ? Map.of("error_code", 40403)
                          : Map.of("schema", schema.toString()));
          boolean isKnown =
              "Basic bWU6c2VjcmV0".equals(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(
              !isKnown ? 401 : requests.incrementAndGet() == 1 ? 503 : schema == null ? 404 : 200,
              body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    registry.start();
    site.set("format", "avro")
        .set("columns", null)
        .set("partition-by", null)
        .set(
            "registry",
            "{url: 'http://127.0.0.1:%d/', user: me, password: secret}"
                .formatted(registry.getAddress().getPort()));
    try {
      site.send(0, framed(1, datum(FIRST, "{'id': 1, 'at': 1000}")));
      site.catchUp();
      site.send(0, framed(2, datum(SECOND, OF_SECOND)));
      site.send(0, framed(9, new byte[1]));
      site.send(0, "{}");
      site.send(0, framed(1, datum(FIRST, "{'id': 2, 'at': 0}")));
      site.catchUp();
    } finally {
      registry.stop(0);
    }

    assertThat(values())
        .containsExactly("id=1 at=1970-01-01T00:00:01Z", SECOND_ROW, "id=2 at=1970-01-01T00:00Z");
    assertThat(reasons())
        .containsExactly(
            "the registry has no schema 9",
            "the record does not start with the id of a registered schema");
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

  private static byte[] framed(int id, byte[] datum) {
    return ByteBuffer.allocate(5 + datum.length).put((byte) 0).putInt(id).put(datum).array();
  }
}
