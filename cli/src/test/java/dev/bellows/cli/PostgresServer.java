package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bellows.lake.broker.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL on loopback, with one user. Needs {@code initdb} and {@code postgres} on the path. */
final class PostgresServer implements AutoCloseable {
  static final String USER = "ingest";
  static final String PASSWORD = "test-password-4711";

  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final int port = Broker.freePort();
  private final Path folder = Files.createTempDirectory("postgres");
  private final Process process;

  PostgresServer() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    int status =
        start(
                "initdb",
                "-D",
                "data",
                "-U",
                USER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--no-sync",
                "--no-locale",
                "-E",
                "UTF8")
            .waitFor();
    assertThat(status).as(Files.readString(folder.resolve("log"))).isZero();
    process =
        start(
            "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            String.valueOf(port),
            "-k",
            "",
            "-F");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> Files.readString(folder.resolve("log")).contains("ready to accept connections"));
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  private Process start(String... program) throws IOException {
    // PostgreSQL does not run as root.
    List<String> command =
        new ArrayList<>(
            IS_ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of());
    command.addAll(List.of(program));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  @Override
  public void close() throws IOException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
