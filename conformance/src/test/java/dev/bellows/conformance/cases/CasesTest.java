package dev.bellows.conformance.cases;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.bellows.conformance.Execution;
import dev.bellows.conformance.NativeShare;
import dev.bellows.conformance.Outcome;
import dev.bellows.conformance.Sessions;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;

class CasesTest {
  /** Tests run in the module's folder. */
  private static final Path FOLDER =
      Path.of("..").resolve(System.getProperty("cases.dir", "../shared/cases"));

  @Test
  void everyCaseGivesSparksAnswerAndMostRunNatively() throws IOException {
    List<String> expected = Files.readAllLines(FOLDER.resolve("cases.expected"));
    List<String> actual = new ArrayList<>();
    List<PlanReport> reports = new ArrayList<>();
    for (Case each : Case.parse(Files.readString(FOLDER.resolve("cases.sql")))) {
      Execution run = run(each);
      actual.add("%s\tansi=%s\t%s".formatted(each.name(), each.ansi(), text(run.outcome())));
      reports.add(run.report());
    }
    NativeShare share = new NativeShare(reports);
    System.out.print("Cases: " + share + "\n" + share.reasons(Integer.MAX_VALUE));
    assertAll(
        () -> assertThat(actual).containsExactlyInAnyOrderElementsOf(expected),
        () ->
            assertThat(share.any()).as("runs with a native fragment").isGreaterThanOrEqualTo(0.7));
  }

  private static Execution run(Case each) {
    SparkSession session =
        Sessions.fresh(
            Map.of(
                "spark.sql.session.timeZone",
                "UTC",
                "spark.sql.ansi.enabled",
                String.valueOf(each.ansi())));
    session.sql("CREATE DATABASE cases");
    session.sql("USE cases");
    each.setUp().forEach(session::sql);
    return Execution.of(session.sql(each.query()));
  }

  private static String text(Outcome outcome) {
    return outcome instanceof Outcome.Failure failure
        ? "ERROR " + failure.condition()
        : ((Outcome.Success) outcome)
            .rows().stream().map(CasesTest::text).sorted().toList().toString();
  }

  private static String text(Row row) {
    return IntStream.range(0, row.length())
        .mapToObj(
            i ->
                row.isNullAt(i)
                    ? "NULL"
                    : row.get(i) instanceof String text ? "'" + text + "'" : row.get(i).toString())
        .collect(joining(", ", "(", ")"));
  }
}
