package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** OpenLineage's listener reads the same inputs and outputs from plans with and without Bellows. */
@Tag("long")
@Tag("delta")
@Tag("iceberg")
@Tag("only-4.1")
class LineageListenerTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path events = LocalSpark.newFolder().resolve("events");

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void seesTheInputsAndOutputsOfEachCommand() throws IOException {
    Twins.startSpark(
        LocalSpark.conf()
            .set("spark.extraListeners", "io.openlineage.spark.agent.OpenLineageSparkListener")
            .set("spark.openlineage.transport.type", "file")
            .set("spark.openlineage.transport.location", events.toString()));
    LocalSpark.table("source", "SELECT id, int(id % 7) AS n FROM range(0, 3000, 1, 1)");
    for (TableFormat format : List.of(new DeltaTables(), new IcebergTables())) {
      Set<String> expected = datasets(format, false);

      assertThat(expected).contains("INSERT inputs table", "INSERT outputs target");
      assertThat(datasets(format, true)).isEqualTo(expected);
    }
  }

  private Set<String> datasets(TableFormat format, boolean isEnabled) throws IOException {
    spark().conf().set("spark.bellows.enabled", isEnabled);
    String table = format.newTable();
    String name = table.replaceAll(".*[/.]|`", "");
    spark().sql("CREATE TABLE " + table + " (id BIGINT, n INT) USING " + format.provider());
    Set<String> seen = new TreeSet<>();
    for (String command :
        List.of(
            "INSERT INTO %s SELECT a.id, b.n FROM source a JOIN source b USING (id)",
            "MERGE INTO %s t USING (SELECT id * 99 AS id, n FROM source LIMIT 50) c ON t.id = c.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")) {
      Queries.awaitListeners();
      Files.writeString(events, "");
      assertThat(Queries.of(() -> spark().sql(command.formatted(table))))
          .matches(all -> all.stream().anyMatch(Queries.Query::ranNatively) == isEnabled);
      for (String line : Files.readAllLines(events)) {
        for (String side : List.of("inputs", "outputs")) {
          for (JsonNode dataset : JSON.readTree(line).path(side)) {
            String last =
                dataset.get("name").asText().replace(name, "target").replaceAll(".*/", "");
            seen.add(String.join(" ", command.split(" ", -1)[0], side, last));
          }
        }
      }
    }
    return seen;
  }
}
