package dev.bellows.lake.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.lake.IngestException;
import dev.bellows.lake.pipeline.Options;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.iceberg.util.JsonUtil;

/**
 * A schema registry with Confluent's interface. Only its word that an id is unknown makes a record
 * a dead letter; any other failure is tried again.
 */
final class Registry implements AvroDecoder.Schemas {
  private static final int HEADER_BYTES = 5;
  private static final int NO_SUCH_SCHEMA = 40403;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Map<String, String> options;
  private final HttpClient http = HttpClient.newBuilder().connectTimeout(TIMEOUT).build();
  private final Map<Integer, Schema> known = new HashMap<>();

  Registry(Options options) {
    this.options = options.values();
  }

  @Override
  public int headerBytes() {
    return HEADER_BYTES;
  }

  @Override
  public Schema of(byte[] bytes) {
    if (bytes.length < HEADER_BYTES || bytes[0] != 0) {
      throw BadRecord.because("the record does not start with the id of a registered schema");
    }
    return known.computeIfAbsent(ByteBuffer.wrap(bytes).getInt(1), this::fetch);
  }

  private Schema fetch(int id) {
    URI address =
        URI.create(requireNonNull(options.get("url")).replaceFirst("/*$", "/schemas/ids/" + id));
    HttpRequest.Builder request = HttpRequest.newBuilder(address).timeout(TIMEOUT);
    if (options.containsKey("user")) {
      String secret = options.get("user") + ":" + options.getOrDefault("password", "");
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
    }
    try {
      HttpResponse<String> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      int status = response.statusCode();
      JsonNode body =
          JsonUtil.mapper().readTree(status == 200 || status == 404 ? response.body() : "{}");
      if (body.path("error_code").asInt() == NO_SUCH_SCHEMA) {
        throw BadRecord.because("the registry has no schema " + id);
      }
      if (!body.has("schema")) {
        throw new IOException("status " + status);
      }
      return Format.Avro.parser().parse(body.get("schema").asText());
    } catch (AvroRuntimeException e) {
      throw BadRecord.because(
          "schema " + id + " is not plain Avro: " + IngestException.rootMessage(e));
    } catch (IOException e) {
      throw new IllegalStateException(
          "the registry did not give " + address + ": " + IngestException.rootMessage(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
