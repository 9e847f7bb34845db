package dev.bellows.insight.compare;

import dev.bellows.insight.finding.Finding;
import dev.bellows.insight.finding.Findings;
import dev.bellows.insight.model.Action;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two runs of one job.
 *
 * @param changes of the queries and jobs whose time changed, the worst regression first
 * @param newFindings those that only the later run has
 */
public record Comparison(
    Application before,
    Application after,
    List<Change> changes,
    List<Setting> settings,
    List<Finding> newFindings) {
  private static final long MIN_CHANGE_MILLIS = 500;
  private static final double MIN_CHANGE_SHARE = 0.1;

  /** An edit of the program moves its lines, and a statement's dates and ids vary by run. */
  private static final Pattern NUMBER =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d+");

  /** These differ between any two runs. */
  private static final Pattern PER_RUN =
      Pattern.compile(
          "spark\\.(app\\.(id|startTime|submitTime|initial\\..*)|driver\\.(host|port|appUIAddress)"
              + "|repl\\.class\\..*|ui\\.proxyBase|org\\.apache\\..*|kubernetes\\..*\\.name.*)");

  /** A time is 0 in the run that lacks the query or job. */
  public record Change(String name, long beforeMillis, long afterMillis, List<String> causes) {
    public long regressionMillis() {
      return afterMillis - beforeMillis;
    }
  }

  /** A value is empty in the run that lacks the setting. */
  public record Setting(String key, String before, String after) {}

  public static Comparison of(Application before, Application after) {
    Set<Finding.Kind> known =
        Findings.of(before).stream().map(Finding::kind).collect(Collectors.toSet());
    return new Comparison(
        before,
        after,
        changes(before, after),
        settings(before, after),
        Findings.of(after).stream().filter(found -> !known.contains(found.kind())).toList());
  }

  /** Pairs the queries and jobs of one name in their order. */
  private static List<Change> changes(Application before, Application after) {
    Map<String, Deque<Action>> earlier = new LinkedHashMap<>();
    for (Action action : Action.of(before)) {
      earlier.computeIfAbsent(key(action), unused -> new ArrayDeque<>()).add(action);
    }
    List<Change> changes = new ArrayList<>();
    changes.add(new Change("Outside queries and jobs", outside(before), outside(after), List.of()));
    for (Action later : Action.of(after)) {
      Action match = earlier.getOrDefault(key(later), new ArrayDeque<>()).poll();
      long millis = later.span().millis();
      changes.add(
          match == null
              ? new Change(later.name(), 0, millis, List.of("only in the later run"))
              : new Change(later.name(), match.span().millis(), millis, Causes.of(match, later)));
    }
    earlier.values().stream()
        .flatMap(Deque::stream)
        .map(it -> new Change(it.name(), it.span().millis(), 0, List.of("only in the earlier run")))
        .forEach(changes::add);
    return changes.stream()
        .filter(
            change ->
                Math.abs(change.regressionMillis())
                    >= Math.max(MIN_CHANGE_MILLIS, MIN_CHANGE_SHARE * change.beforeMillis()))
        .sorted(Comparator.comparingLong(Change::regressionMillis).reversed())
        .toList();
  }

  private static String key(Action action) {
    return NUMBER.matcher(action.name()).replaceAll("0");
  }

  private static long outside(Application application) {
    return application.millis() - Span.covered(Action.of(application).stream().map(Action::span));
  }

  private static List<Setting> settings(Application before, Application after) {
    return Stream.concat(before.settings().keySet().stream(), after.settings().keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !PER_RUN.matcher(key).matches())
        .map(key -> new Setting(key, before.setting(key, ""), after.setting(key, "")))
        .filter(setting -> !setting.before().equals(setting.after()))
        .toList();
  }
}
