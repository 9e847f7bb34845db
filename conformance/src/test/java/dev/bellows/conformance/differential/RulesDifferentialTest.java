package dev.bellows.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.bellows.conformance.Sessions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;

/**
 * Holds the optimizer's rules, each on or off by chance, to Spark's answers over changing tables.
 */
class RulesDifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 12);
  private static final int QUERIES_PER_SCHEMA = 40;

  @Test
  void rewrittenQueriesGiveSparksAnswers() throws IOException {
    SparkSession session = Sessions.fresh(Map.of());
    String store = Sessions.newFolder().toString();
    List<String> faults = new ArrayList<>();
    Multiset<String> fired = TreeMultiset.create();
    RuleTables tables = null;
    for (int index = 0; index < QUERIES; index++) {
      Choices choices = Choices.of(SEED, index, Set.of());
      if (index % QUERIES_PER_SCHEMA == 0) {
        tables = new RuleTables(session, choices.branch());
      } else if (choices.percent(25)) {
        tables.changeOne(choices.branch());
      }
      Query query = new RuleQueries(choices.branch()).query(index, store);
      List<Trial> trials =
          Trial.run(session, query, index % 3 == 0 ? List.of("never", "auto") : List.of("never"));
      assertThat(trials).as(query.sql()).isNotEmpty();
      for (Trial trial : trials) {
        List<String> notes = trial.report().rules();
        notes.stream()
            .map(note -> note.substring(0, note.indexOf(':')))
            .distinct()
            .forEach(fired::add);
        if (trial.fault().isPresent()
            || notes.stream().anyMatch(note -> note.contains("left out, because"))) {
          faults.add(
              "-- -Dseed=%d, query %d, fuse=%s%n%s%n%s%n%s"
                  .formatted(SEED, index, trial.fuse(), query, notes, trial.fault()));
          System.out.println(faults.get(faults.size() - 1));
        }
      }
    }
    System.out.printf(
        "%d queries, %d faults. Runs in which each rule fired: %s%n",
        QUERIES, faults.size(), fired);
    assertThat(faults).isEmpty();
    assertThat(fired.elementSet()).as("rules that fired").hasSizeGreaterThanOrEqualTo(6);
  }
}
