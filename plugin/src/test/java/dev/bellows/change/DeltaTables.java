package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.LocalSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads Delta's log as JSON, which takes no job. */
final class DeltaTables implements TableFormat {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Integer> nextVersions = new HashMap<>();
  private final Map<String, JsonNode> properties = new HashMap<>();

  static Path folder(String table) {
    return Path.of(table.split("`", -1)[1]);
  }

  @Override
  public String provider() {
    return "delta";
  }

  @Override
  public String newTable() {
    return "delta.`" + LocalSpark.newFolder() + "`";
  }

  @Override
  public List<String> lineage(String table) {
    return isOn(table, "delta.enableRowTracking")
        ? List.of("_metadata.row_id", "_metadata.row_commit_version")
        : List.of();
  }

  @Override
  public List<String> compactions() {
    return List.of("OPTIMIZE %s", "OPTIMIZE %s ZORDER BY (id, n)");
  }

  @Override
  public Commits newCommits(String table) {
    List<String> files = new ArrayList<>();
    List<Map<String, String>> metrics = new ArrayList<>();
    int first = nextVersions.getOrDefault(table, 0);
    int version = first;
    for (; Files.exists(commit(table, version)); version++) {
      for (JsonNode action : actions(commit(table, version))) {
        if (action.has("add")) {
          JsonNode file = action.get("add");
          files.add(
              withoutPhysicalNames(
                  "%s %s %s"
                      .formatted(
                          file.get("partitionValues"),
                          file.path("stats").asText(),
                          file.path("deletionVector").path("cardinality"))));
        } else if (action.has("metaData")) {
          properties.put(table, action.get("metaData").get("configuration"));
        } else if (action.has("commitInfo")) {
          Map<String, String> counts = new TreeMap<>();
          action
              .get("commitInfo")
              .path("operationMetrics")
              .properties()
              .forEach(metric -> counts.put(metric.getKey(), metric.getValue().asText()));
          counts.keySet().removeIf(name -> name.matches(".*(Ms|Bytes|Size).*"));
          metrics.add(counts);
        }
      }
    }
    nextVersions.put(table, version);
    boolean hasFeed = !files.isEmpty() && isOn(table, "delta.enableChangeDataFeed");
    return new Commits(
        files.stream().sorted().toList(),
        metrics,
        hasFeed
            ? TableFormat.texts(
                spark()
                    .read()
                    .format("delta")
                    .option("readChangeFeed", true)
                    .option("startingVersion", first)
                    .load(folder(table).toString())
                    .drop("_commit_timestamp"))
            : List.of());
  }

  private boolean isOn(String table, String property) {
    return properties.get(table).path(property).asBoolean();
  }

  private static String withoutPhysicalNames(String text) {
    return text.replaceAll("col-[-0-9a-f]{36}", "column");
  }

  private static Path commit(String table, int version) {
    return folder(table).resolve("_delta_log/%020d.json".formatted(version));
  }

  private static List<JsonNode> actions(Path commit) {
    try {
      return JSON.readerFor(JsonNode.class).<JsonNode>readValues(commit.toFile()).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
