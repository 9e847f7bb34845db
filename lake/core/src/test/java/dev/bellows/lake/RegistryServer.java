package dev.bellows.lake;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** A schema registry on loopback. Its schemas are given with ' for ". */
final class RegistryServer implements AutoCloseable {
  final Queue<String> requests = new ConcurrentLinkedQueue<>();

  /** The statuses of the next answers, whatever is asked. */
  final Queue<Integer> failures = new ConcurrentLinkedQueue<>();

  private final Map<String, Object> pages = new ConcurrentHashMap<>();
  private final HttpServer server;

  RegistryServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  void serve(Site site, String format, String patience) {
    site.set("format", format)
        .set("columns", null)
        .set("partition-by", null)
        .set("parallelism", "1")
        .set(
            "registry",
            "{url: 'http://127.0.0.1:%d/', user: me, password: secret, patience: %s}"
                .formatted(server.getAddress().getPort(), patience));
  }

  void register(int id, String type, String schema, String... references) {
    pages.put("/schemas/ids/" + id, page(type, schema, references));
  }

  /** A schema that others refer to by this name. */
  void register(String name, String type, String schema, String... references) {
    pages.put("/subjects/" + name + "/versions/1", page(type, schema, references));
  }

  static byte[] framed(int id, byte[] value) {
    return ByteBuffer.allocate(5 + value.length).put((byte) 0).putInt(id).put(value).array();
  }

  private static Object page(String type, String schema, String... references) {
    List<?> others =
        Stream.of(references)
            .map(name -> Map.of("name", name, "subject", name, "version", 1))
            .toList();
    return Map.of("schemaType", type, "schema", schema.replace('\'', '"'), "references", others);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(path);
    Integer failure = failures.poll();
    boolean isKnown =
        "Basic bWU6c2VjcmV0".equals(exchange.getRequestHeaders().getFirst("Authorization"));
    int status = !isKnown ? 401 : failure != null ? failure : pages.containsKey(path) ? 200 : 404;
    byte[] body =
        new ObjectMapper()
            .writeValueAsBytes(status == 200 ? pages.get(path) : Map.of("error_code", 40403));
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
