package dev.bellows.lake;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** Iceberg's own handlers of the REST protocol, on loopback, over another catalog. */
final class RestServer implements AutoCloseable {
  private static final Namespace SPACE = Namespace.of("test");

  private final ObjectMapper json =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Catalog catalog;

  RestServer(Catalog catalog) throws IOException {
    this.catalog = catalog;
    RESTSerializers.registerAll(json);
    server.createContext("/v1/", this::serve);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
  }

  String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void serve(HttpExchange exchange) throws IOException {
    int status = 200;
    Object answer;
    try {
      answer =
          answer(
              exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath(),
              exchange.getRequestBody());
    } catch (RuntimeException e) {
      status =
          e instanceof CommitFailedException
              ? 409
              : e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException
                  ? 404
                  : 500;
      answer =
          ErrorResponse.builder()
              .responseCode(status)
              .withType(e.getClass().getSimpleName())
              .withMessage(e.toString())
              .build();
    }
    byte[] body = json.writeValueAsBytes(answer);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private Object answer(String request, InputStream body) throws IOException {
    TableIdentifier table =
        TableIdentifier.of(SPACE, request.substring(request.lastIndexOf('/') + 1));
    return switch (request.replaceFirst("/tables/[^/]+$", "/tables/*")) {
      case "GET /v1/config" ->
          ConfigResponse.builder().withDefault("rest-metrics-reporting-enabled", "false").build();
      case "GET /v1/namespaces/test" ->
          CatalogHandlers.loadNamespace((SupportsNamespaces) catalog, SPACE);
      case "POST /v1/namespaces" ->
          CatalogHandlers.createNamespace(
              (SupportsNamespaces) catalog, json.readValue(body, CreateNamespaceRequest.class));
      case "POST /v1/namespaces/test/tables" ->
          CatalogHandlers.createTable(
              catalog, SPACE, json.readValue(body, CreateTableRequest.class));
      case "GET /v1/namespaces/test/tables/*" ->
          CatalogHandlers.loadTable(catalog, table, RESTCatalogProperties.SnapshotMode.ALL);
      case "POST /v1/namespaces/test/tables/*" ->
          CatalogHandlers.updateTable(
              catalog, table, json.readValue(body, UpdateTableRequest.class));
      default -> throw new UnsupportedOperationException(request);
    };
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
