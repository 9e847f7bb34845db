package dev.bellows.conformance.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.conformance.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SqlTestsTest {
  /** A pattern for the names of the files to run. Without it, the slice runs. */
  private static final Optional<String> FILES = Optional.ofNullable(System.getProperty("files"));

  private static final Map<String, String> ALLOWED =
      Resources.lines(SqlTestsTest.class, "allowed-differences.txt").stream()
          .map(line -> line.split(" +", 2))
          .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));

  /** It is written after each file, so that a run that is cut short leaves one too. */
  private static final Path REPORT = Path.of("target", "sql-tests.txt");

  @Test
  void givesSparksAnswersAndMostQueriesRunNatively() throws IOException {
    List<Result> results = new ArrayList<>();
    try (TestsJar jar = new TestsJar()) {
      List<String> names =
          FILES
              .map(Pattern::compile)
              .map(wanted -> jar.scriptNames().stream().filter(wanted.asPredicate()).toList())
              .orElseGet(() -> Resources.lines(SqlTestsTest.class, "slice.txt"));
      assertThat(names).as("the chosen files").isNotEmpty();
      Fixtures fixtures = new Fixtures(jar);
      for (String name : names) {
        System.out.printf("[%d/%d] %s%n", names.indexOf(name) + 1, names.size(), name);
        List<Result> ofFile = new ScriptRunner(Script.read(name, jar::script), fixtures).run();
        new Report(ofFile, ALLOWED).unexplained().forEach(System.out::println);
        results.addAll(ofFile);
        Files.writeString(REPORT, new Report(results, ALLOWED).text());
      }
    }
    Report report = new Report(results, ALLOWED);
    System.out.println(report.text());

    assertThat(report.unexplained().size()).as("differences, listed above").isZero();
    // The target is for the suite and its slice. Some files are all about what stays on Spark.
    if (FILES.orElse(".").equals(".")) {
      assertThat(report.share().full()).as("fully native share").isGreaterThanOrEqualTo(0.7);
    }
  }
}
