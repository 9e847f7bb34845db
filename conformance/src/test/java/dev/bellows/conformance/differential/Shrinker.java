package dev.bellows.conformance.differential;

import dev.bellows.conformance.Difference;
import dev.bellows.conformance.Sessions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.classic.SparkSession;

/** Makes a faulty trial's query and tables as small as still shows the fault. */
final class Shrinker {
  private final SparkSession session;
  private Trial smallest;

  Shrinker(SparkSession session, Trial faulty) {
    this.session = session;
    this.smallest = faulty;
  }

  static void create(SparkSession session, Table table) {
    session.sql("DROP TABLE IF EXISTS " + table.name());
    Sessions.onPlainSpark(session, () -> session.sql(table.definition()));
  }

  /** A script that shows the fault. The session's tables are left as they were. */
  String reproduction(
      List<Table> tables, Function<Set<Long>, Choices> choices, Function<Choices, Query> generate) {
    shrinkQuery(choices, generate);
    List<Table> used = tables.stream().filter(table -> mentions(table.name())).toList();
    StringBuilder script = new StringBuilder();
    used.forEach(table -> script.append(shrink(table).definition()).append(";\n"));
    used.forEach(table -> create(session, table));
    smallest.query().settings().forEach((k, v) -> script.append("SET %s=%s;\n".formatted(k, v)));
    return "%sSET spark.bellows.fuse=%s;\n%s;\n%s\n"
        .formatted(script, smallest.fuse(), smallest.query().sql(), smallest.fault().orElseThrow());
  }

  private void shrinkQuery(
      Function<Set<Long>, Choices> choices, Function<Choices, Query> generate) {
    Set<Long> pruned = new HashSet<>();
    Set<Long> tried = new HashSet<>();
    while (true) {
      Choices current = choices.apply(pruned);
      Query query = generate.apply(current);
      Optional<Long> branch = current.branches().stream().filter(tried::add).findFirst();
      if (branch.isEmpty()) {
        return;
      }
      pruned.add(branch.get());
      Query candidate = generate.apply(choices.apply(pruned));
      if (!candidate.equals(query)
          && (candidate.sql().length() > query.sql().length() || !stillFails(candidate))) {
        pruned.remove(branch.get());
      }
    }
  }

  private Table shrink(Table whole) {
    Table table = whole.keeping(column -> mentions(column.name()));
    for (int chunk = table.rows().size() / 2; chunk > 0; chunk /= 2) {
      for (int start = 0; start < table.rows().size() && chunk < table.rows().size(); ) {
        List<List<String>> rest = new ArrayList<>(table.rows());
        rest.subList(start, Math.min(start + chunk, rest.size())).clear();
        create(session, table.withRows(rest));
        if (stillFails(smallest.query())) {
          table = table.withRows(rest);
        } else {
          start += chunk;
        }
      }
    }
    create(session, table);
    return table;
  }

  /** If so, the candidate becomes the smallest. */
  private boolean stillFails(Query candidate) {
    Optional<Trial> failing =
        Trial.run(session, candidate, List.of(smallest.fuse())).stream()
            .filter(trial -> symptom(trial).equals(symptom(smallest)))
            .findFirst();
    failing.ifPresent(trial -> smallest = trial);
    return failing.isPresent();
  }

  private static Optional<Boolean> symptom(Trial trial) {
    return trial.fault().map(Difference::failsOnlyWithBellows);
  }

  private boolean mentions(String name) {
    return Pattern.compile("\\b" + name + "\\b").matcher(smallest.query().sql()).find();
  }
}
