package dev.bellows.servers;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS on loopback, with one bucket and one user. Needs {@code weed} on the path. */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "shop";
  public static final String KEY = "TESTKEYID";
  public static final String SECRET = "test-secret-4711";

  private final Process process;
  private final int port = freePort();
  private final int metricsPort = freePort();

  public S3Server(Path folder) throws IOException {
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            """
            {"identities": [{"name": "job", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}"""
                .formatted(KEY, SECRET));
    List<String> command =
        new ArrayList<>(
            List.of(
                "weed",
                "server",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-dir=" + folder,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=400",
                "-metricsPort=" + metricsPort,
                "-s3",
                "-s3.config=" + users,
                "-s3.port=" + port,
                "-s3.port.grpc=" + freePort(),
                "-s3.port.iceberg=0"));
    for (String part : List.of("master", "volume", "filer")) {
      command.add("-" + part + ".port=" + freePort());
      command.add("-" + part + ".port.grpc=" + freePort());
    }
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("server.log").toFile())
            .start();
  }

  public int port() {
    return port;
  }

  /** Spark's settings for Hadoop's S3A, whose endpoint may be a relay to this server. */
  public static Map<String, String> sparkSettings(String endpoint) {
    String s3a = "spark.hadoop.fs.s3a.";
    return Map.of(
        s3a + "endpoint", endpoint,
        s3a + "endpoint.region", "us-east-1",
        s3a + "path.style.access", "true",
        s3a + "connection.ssl.enabled", "false",
        s3a + "aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        s3a + "access.key", KEY,
        s3a + "secret.key", SECRET,
        s3a + "retry.interval", "10ms");
  }

  /** By the server's own count. */
  public double bytesSent() {
    try (InputStream metrics =
        URI.create("http://127.0.0.1:" + metricsPort + "/metrics").toURL().openStream()) {
      return new String(metrics.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> line.startsWith("SeaweedFS_s3_bucket_traffic_sent_bytes_total"))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void createBucket() {
    try (S3Client client =
        S3Client.builder()
            .endpointOverride(URI.create("http://127.0.0.1:" + port))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
            .build()) {
      var patiently = await().atMost(Duration.ofMinutes(2)).ignoreExceptions();
      patiently.untilAsserted(() -> client.createBucket(bucket -> bucket.bucket(BUCKET)));
      // The bucket is there before the server can store anything in it.
      patiently.untilAsserted(
          () ->
              client.putObject(
                  object -> object.bucket(BUCKET).key("ready"), RequestBody.fromString("yes")));
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
