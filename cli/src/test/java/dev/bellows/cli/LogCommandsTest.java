package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogCommandsTest {
  private static final String LOG =
      """
      {"Event":"SparkListenerApplicationStart","App Name":"=nightly","App ID":"app-1","Timestamp":1000}
      {"Event":"SparkListenerJobStart","Job ID":0,"Submission Time":61000}
      {"Event":"SparkListenerJobEnd","Job ID":0,"Comple""";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"profile", "qualify"})
  void aFileThatIsNoLogFailsTheCommandOnlyIfNothingIsRead(String command) throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "hello");
    assertThat(
            bellows(command, notes)
                .failed(
                    1,
                    notes + ": it is no Spark event log",
                    "no event log was read",
                    "spark.eventLog.enabled=true")
                .out())
        .isEmpty();

    Files.writeString(folder.resolve("log"), LOG);
    Invocation run = bellows(command, folder).succeeded();
    assertThat(run.err()).contains(notes + ": it is no Spark event log");
    assertThat(run.out()).contains("=nightly", "partial");
  }

  @Test
  void profileWritesEachFormat() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LOG);
    assertThat(bellows("profile", log).succeeded().out()).contains("1. Driver time: about 50.0 s");
    assertThat(bellows("profile", log, "--format", "html").succeeded().out())
        .startsWith("<!DOCTYPE html>")
        .contains("<h3>1. Driver time");
    JsonNode json =
        new ObjectMapper().readTree(bellows("profile", log, "--format", "json").succeeded().out());
    assertThat(json.at("/applications/0/findings/0/kind").asText()).isEqualTo("driver-time");
  }

  @Test
  void profileSaysWhenNoSizeMeetsADeadline() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LOG);
    assertThat(bellows("profile", log, "--deadline", "30s").succeeded().out())
        .contains("No size meets the deadline of 30.0 s");
    assertThat(bellows("profile", log, "--deadline", "2m").succeeded().out())
        .contains("For the deadline of 2.0 min: 1 executor", "maxExecutors=1");
  }

  @Test
  void qualifyKeepsANameFromBeingAFormula() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LOG);
    assertThat(bellows("qualify", log, "--format", "csv").succeeded().out())
        .hasLineCount(2)
        .contains("\"app-1\",\"'=nightly\",", ",driver,");
  }

  @Test
  void comparingTakesTwoLogs() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LOG);
    Path slower = Files.writeString(folder.resolve("slower"), LOG.replace("61000", "91000"));
    assertThat(bellows("profile", "--compare", log, slower).succeeded().out())
        .contains("Total time: 60.0 s to 90.0 s", "Outside queries and jobs");
    bellows("profile", "--compare", log).failed(2, "--compare takes two logs");
    bellows("profile", "--compare", log, folder.resolve("lost"))
        .failed(1, "no such file", "needs two logs");
  }
}
