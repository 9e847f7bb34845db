package dev.bellows.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.conformance.Outcome;
import dev.bellows.conformance.Sessions;
import dev.bellows.translate.FunctionTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Draws each signature of each function's entry once, which random queries take long to do. */
@Tag("long")
class SignaturesTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int CALLS_PER_QUERY = 12;

  private final SparkSession session = Sessions.fresh(Map.of());
  private final Choices choices = Choices.of(SEED, 0, Set.of());
  private final Table table = Table.generate("ta", choices.branch());
  private final List<String> faults = new ArrayList<>();

  @Test
  void everySignatureIsValidAndGivesSparksAnswer() {
    Shrinker.create(session, table);
    List<String> calls =
        FunctionTable.entries().stream()
            .flatMap(entry -> entry.signatures().stream())
            .map(this::fill)
            .toList();
    for (int from = 0; from < calls.size(); from += CALLS_PER_QUERY) {
      Map<String, String> settings = new TreeMap<>(Query.settings(choices.branch()));
      settings.putAll(Query.ONE_TASK);
      check(calls.subList(from, Math.min(calls.size(), from + CALLS_PER_QUERY)), settings);
    }
    faults.forEach(System.out::println);
    assertThat(faults).isEmpty();
  }

  private String fill(String signature) {
    Templates one = Templates.of(List.of(signature));
    Expressions over = new Expressions(table.columns());
    return one.fill(
        choices.of(List.copyOf(one.byResult().keySet())),
        choices.branch(),
        (kind, branch) -> over.operand(kind, 0, branch));
  }

  /** One call's error hides the others' values, so they run again without ANSI, and then apart. */
  private void check(List<String> calls, Map<String, String> settings) {
    String sql = "SELECT %s, %s FROM ta".formatted(table.id(), String.join(", ", calls));
    Query query = new Query(Query.Shape.EXPRESSIONS, sql, settings);
    List<Trial> trials = Trial.run(session, query, List.of("never"));
    boolean agrees = !trials.isEmpty() && trials.get(0).fault().isEmpty();
    if (agrees && trials.get(0).spark() instanceof Outcome.Success) {
      return;
    }
    if (agrees && settings.get("spark.sql.ansi.enabled").equals("true")) {
      Map<String, String> lenient = new TreeMap<>(settings);
      lenient.put("spark.sql.ansi.enabled", "false");
      check(calls, lenient);
    } else if (calls.size() > 1) {
      check(calls.subList(0, calls.size() / 2), settings);
      check(calls.subList(calls.size() / 2, calls.size()), settings);
    } else if (!agrees) {
      faults.add(query + ": " + (trials.isEmpty() ? "not valid" : trials.get(0).fault().get()));
    }
  }
}
