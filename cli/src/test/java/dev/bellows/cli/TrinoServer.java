package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bellows.lake.broker.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.StringJoiner;

/** Trino on loopback, with one Iceberg catalog named lake. Needs Trino 434 in TRINO_HOME. */
final class TrinoServer implements AutoCloseable {
  private final int port = Broker.freePort();
  private final Path log;
  private final Process process;

  TrinoServer(Path folder, String catalogProperties) throws IOException {
    Path home =
        Path.of(Objects.requireNonNull(System.getenv("TRINO_HOME"), "TRINO_HOME is not set"));
    // All the plug-ins would take a minute to load.
    Files.createSymbolicLink(
        Files.createDirectories(folder.resolve("plugin")).resolve("iceberg"),
        home.resolve("plugin/iceberg"));
    Files.writeString(
        Files.createDirectories(folder.resolve("etc/catalog")).resolve("lake.properties"),
        "connector.name=iceberg\n" + catalogProperties);
    Path config =
        Files.writeString(
            folder.resolve("etc/config.properties"),
            """
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%1$d
        http-server.log.enabled=false
        discovery.uri=http://127.0.0.1:%1$d
        """
                .formatted(port));
    log = folder.resolve("log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseG1GC",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=" + config,
                "-cp",
                home + "/lib/*",
                "io.trino.server.TrinoServer")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  void awaitStart() throws IOException {
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> !process.isAlive() || Files.readString(log).contains("SERVER STARTED"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** The values of the first row, with spaces between. */
  String firstRow(String query) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port, "test", null);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      StringJoiner row = new StringJoiner(" ");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        row.add(rows.getString(column));
      }
      return row.toString();
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
