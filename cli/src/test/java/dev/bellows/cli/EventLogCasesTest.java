package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The public logs in the shared folder, against a plain count of their events. */
class EventLogCasesTest {
  static final Path LOGS = Path.of("..", "..", "shared", "eventlogs");

  private static final Set<String> UNFINISHED =
      Set.of("truncated_eventlog", "db_subExecution_id.zstd", "nds_q88_photon_db_13_3.zstd");

  static Stream<String> rows() throws IOException {
    return Files.readAllLines(LOGS.resolve("counts.tsv")).stream().skip(1);
  }

  @ParameterizedTest
  @MethodSource("rows")
  void countsAreThoseOfTheEvents(String row) throws IOException {
    List<String> names = List.of(Files.readAllLines(LOGS.resolve("counts.tsv")).get(0).split("\t"));
    List<String> values = List.of(row.split("\t"));
    JsonNode applications = json("profile", LOGS.resolve(values.get(0))).path("applications");
    assertThat(applications).hasSize(1);
    for (int i = 1; i < names.size(); i++) {
      assertThat(applications.path(0).path("counts").path(names.get(i)).asText())
          .as(names.get(i))
          .isEqualTo(values.get(i));
    }
    assertThat(applications.path(0).path("partial").asBoolean())
        .isEqualTo(UNFINISHED.contains(values.get(0)));
  }

  @Test
  void theWholeFolderGivesEachLogAndNamesTheOtherFiles() throws IOException {
    JsonNode report = json("profile", LOGS);
    assertThat(report.path("applications")).hasSize((int) rows().count());
    assertThat(report.path("skipped").findValuesAsText("log"))
        .contains(LOGS.resolve("counts.tsv").toString());
  }

  @Test
  void lostExecutorsAreTheReasonOfFailures() {
    assertThat(
            bellows("profile", LOGS.resolve("tasks_executors_fail_compressed_eventlog.zstd"))
                .succeeded()
                .out())
        .contains(
            "Failures and retries",
            "Executor Process Lost",
            "could not fetch shuffle data from executor 1");
  }

  @Test
  void twoLayoutsOfOneApplicationDoNotDiffer() throws IOException {
    JsonNode report =
        json(
            "profile",
            "--compare",
            LOGS.resolve("db_sim_eventlog"),
            LOGS.resolve("eventlog_v2_local-1623876083964"));
    assertThat(report.path("comparison").required("changes")).isEmpty();
  }

  static JsonNode json(Object... words) throws IOException {
    Object[] all = Stream.concat(Stream.of(words), Stream.of("--format", "json")).toArray();
    return new ObjectMapper().readTree(bellows(all).succeeded().out());
  }
}
