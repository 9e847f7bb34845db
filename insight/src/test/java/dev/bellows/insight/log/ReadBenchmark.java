package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.bellows.insight.finding.Findings;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Grows a real log to 2 GB by repeating its jobs, and times the profile of it against a pass of
 * Jackson's parser that only finds each token. The profile {@code read-benchmark} runs it.
 */
public final class ReadBenchmark {
  private static final long BYTES = 2_000_000_000L;
  private static final int ROUNDS = 2;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern REPEATED =
      Pattern.compile("SparkListener(Job|Stage|Task|SQL|Driver)");
  private static final Set<String> IDS =
      Set.of("Job ID", "Stage ID", "executionId", "rootExecutionId", "spark.sql.execution.id");
  private static final Set<String> TIMES =
      Set.of("time", "Submission Time", "Completion Time", "Launch Time", "Finish Time");

  private ReadBenchmark() {}

  public static void main(String[] args) throws IOException {
    Path log = Files.createTempFile("bellows-log", "");
    try {
      grow(Path.of(args[0]), log);
      System.out.printf(
          "%,d bytes, in a heap of %d MiB%n",
          Files.size(log), Runtime.getRuntime().maxMemory() >> 20);
      for (int round = 0; round < ROUNDS; round++) {
        time(log);
      }
    } finally {
      Files.delete(log);
    }
  }

  private static void time(Path log) throws IOException {
    long start = System.nanoTime();
    long tokens = 0;
    try (JsonParser parser = JSON.createParser(log.toFile())) {
      while (parser.nextToken() != null) {
        tokens++;
      }
    }
    long middle = System.nanoTime();
    Application application = read(log);
    int findings = Findings.of(application).size();
    long end = System.nanoTime();
    System.out.printf(
        "Jackson %.1f s (%,d tokens), profile %.1f s (%s, %d findings): %.2f of its speed%n",
        (middle - start) / 1e9,
        tokens,
        (end - middle) / 1e9,
        application.counts(),
        findings,
        (double) (middle - start) / (end - middle));
  }

  private static Application read(Path log) {
    return new Logs(Map.of(), System.err::println)
        .read(List.of(log.toString()))
        .findAny()
        .orElseThrow();
  }

  private static void grow(Path seed, Path log) throws IOException {
    Application original = read(seed);
    long ids =
        1
            + original.stages().stream().mapToLong(Stage::id).max().orElseThrow()
            + original.counts().sqlExecutions();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(log))) {
      for (int copy = 0; Files.size(log) < BYTES; copy++) {
        try (InputStream in = Compression.decode(Files.newInputStream(seed))) {
          Iterator<JsonNode> events = JSON.readerFor(JsonNode.class).readValues(in);
          while (events.hasNext()) {
            JsonNode event = events.next();
            if (copy == 0 || REPEATED.matcher(event.path("Event").asText()).find()) {
              shift(event, copy * ids, copy * original.millis());
              out.write(JSON.writeValueAsBytes(event));
              out.write('\n');
            }
          }
        }
      }
    }
  }

  private static void shift(JsonNode node, long ids, long millis) {
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (IDS.contains(field.getKey())) {
        field.setValue(new LongNode(field.getValue().asLong() + ids));
      } else if (TIMES.contains(field.getKey()) && field.getValue().asLong() > 0) {
        field.setValue(new LongNode(field.getValue().asLong() + millis));
      }
    }
    node.forEach(child -> shift(child, ids, millis));
  }
}
