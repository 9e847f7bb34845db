package dev.bellows.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.conformance.NativeShare;
import dev.bellows.conformance.Outcome;
import dev.bellows.conformance.Sessions;
import dev.bellows.conformance.differential.Query.Shape;
import dev.bellows.offload.PlanReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;

class DifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);

  private static final int FIRST = Integer.getInteger("first", 0);
  private static final long MINUTES = Long.getLong("minutes", 0);
  private static final int QUERIES =
      Integer.getInteger("queries", MINUTES > 0 ? Integer.MAX_VALUE : 15);
  private static final int MOST_FAULTS = Integer.getInteger("faults", 1);
  private static final int QUERIES_PER_SCHEMA = 100;

  private final SparkSession session = Sessions.fresh(Map.of());
  private final List<String> faults = new ArrayList<>();
  private final List<PlanReport> successes = new ArrayList<>();
  private int valid;

  @Test
  void generatedQueriesGiveSparksAnswersAndManyRunNatively() {
    List<Table> tables = List.of();
    int index = FIRST;
    Instant end = MINUTES > 0 ? Instant.now().plusSeconds(60 * MINUTES) : Instant.MAX;
    for (;
        index - FIRST < QUERIES && faults.size() < MOST_FAULTS && Instant.now().isBefore(end);
        index++) {
      if (index == FIRST || index % QUERIES_PER_SCHEMA == 0) {
        System.out.printf("Seed %d, query %d%n", SEED, index);
        tables = createTables(index / QUERIES_PER_SCHEMA);
      }
      check(index, tables);
    }
    int queries = index - FIRST;
    NativeShare share = new NativeShare(successes);
    System.out.printf(
        "%d queries, %d valid, %d faults. Where Spark succeeds: %s%n%s",
        queries, valid, faults.size(), share, share.reasons(15));

    assertThat(faults).isEmpty();
    assertThat(valid).as("valid queries").isGreaterThanOrEqualTo(queries * 9 / 10);
    assertThat(successes.size()).as("runs that succeed on Spark").isGreaterThan(queries / 2);
    assertThat(share.full()).as("fully native share").isGreaterThanOrEqualTo(0.3);
    assertThat(share.any()).as("share with a native fragment").isGreaterThanOrEqualTo(0.8);
  }

  private List<Table> createTables(int schema) {
    Choices choices = Choices.of(SEED, -1 - schema, Set.of());
    List<Table> tables =
        Stream.of("ta", "tb", "tc", "td")
            .map(name -> Table.generate(name, choices.branch()))
            .toList();
    tables.forEach(table -> Shrinker.create(session, table));
    return tables;
  }

  private void check(int index, List<Table> tables) {
    Shape shape = index % 2 == 0 ? Shape.EXPRESSIONS : Shape.PLAN;
    Function<Set<Long>, Choices> choices = pruned -> Choices.of(SEED, index, pruned);
    Function<Choices, Query> generate = drawn -> Query.generate(shape, tables, drawn);
    // One table's expressions have no shuffle to fuse, so the modes take turns there.
    List<String> modes =
        shape == Shape.PLAN ? List.of("auto", "never") : List.of(index % 4 == 0 ? "auto" : "never");
    List<Trial> trials = Trial.run(session, generate.apply(choices.apply(Set.of())), modes);
    valid += trials.isEmpty() ? 0 : 1;
    trials.stream()
        .filter(trial -> trial.spark() instanceof Outcome.Success)
        .forEach(trial -> successes.add(trial.report()));
    Optional<Trial> faulty = trials.stream().filter(trial -> trial.fault().isPresent()).findFirst();
    if (faulty.isPresent()) {
      String fault =
          "\n-- -Dseed=%d -Dfirst=%d -Dqueries=1\n".formatted(SEED, index)
              + new Shrinker(session, faulty.get()).reproduction(tables, choices, generate);
      System.out.println(fault);
      faults.add(fault);
    }
  }
}
