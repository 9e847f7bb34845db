package dev.bellows.optimizer.filter;

import dev.bellows.columnar.Types;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.KeyLink;
import dev.bellows.optimizer.estimate.ColumnEstimate;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.translate.OrderSensitivity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.types.DataType;

/** Chooses the links along which a filter is expected to save more than it costs. */
final class FilterChoice {
  /** Its Bloom filter takes 32 MiB. */
  private static final long MAX_KEYS = 16 << 20;

  private static final double MAX_KEPT = 0.5;
  private static final int MAX_PER_TABLE = 3;

  /** One filter shrinks the source of the next, so a chain of joins takes a round for each. */
  private static final int ROUNDS = 3;

  /** In tests of one key. */
  private static final double SHUFFLED_ROW = 20;

  private static final double GATHERED_KEY = 8;

  /** A link, and the share of its target's rows that is expected to pass. */
  record Chosen(KeyLink link, double kept) {}

  private final Stages stages;
  private final Waits waits;
  private final List<Chosen> chosen = new ArrayList<>();

  private FilterChoice(Stages stages, Waits waits) {
    this.stages = stages;
    this.waits = waits;
  }

  /** A target whose source has not finished is added to {@code waits}. */
  static List<Chosen> in(SparkPlan plan, Stages stages, Waits waits) {
    List<KeyLink> links =
        KeyLink.in(plan, Stages::isStage, Stages::isTable, crossable(plan)).stream()
            .filter(link -> KeyValues.supports(link.target().key().dataType()))
            .filter(
                link ->
                    link.target().shuffle().isPresent()
                        || FilteredTable.mayOnlySkipFiles(link.target()))
            .filter(
                link -> stages.rows(link.target().leaf()) >= OptimizerSettings.minRows(plan.conf()))
            .toList();
    FilterChoice choice = new FilterChoice(stages, waits);
    for (int round = 0, before = -1; round < ROUNDS && choice.chosen.size() > before; round++) {
      before = choice.chosen.size();
      links.stream()
          .map(link -> new Chosen(link, choice.kept(link)))
          .sorted(Comparator.comparingDouble(Chosen::kept))
          .toList()
          .forEach(choice::consider);
    }
    return choice.chosen;
  }

  /** A filter beneath one copy of a shuffle would end Spark's reuse of it. */
  private static Predicate<SparkPlan> crossable(SparkPlan plan) {
    Map<List<DataType>, List<SparkPlan>> byTypes =
        Trees.nodes(plan).stream()
            .filter(ShuffleExchangeExec.class::isInstance)
            .collect(Collectors.groupingBy(Types::sparkTypes));
    return node ->
        node instanceof ShuffleExchangeExec shuffle
            && shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
            && byTypes.getOrDefault(Types.sparkTypes(node), List.of()).stream()
                .noneMatch(other -> other != node && other.sameResult(node));
  }

  private void consider(Chosen candidate) {
    KeyLink link = candidate.link();
    SparkPlan source = link.source().leaf();
    SparkPlan table = link.target().leaf();
    List<Chosen> earlier =
        chosen.stream().filter(other -> other.link().target().leaf() == table).toList();
    if (candidate.kept() > MAX_KEPT
        || earlier.size() == MAX_PER_TABLE
        || earlier.stream()
            .anyMatch(other -> other.link().target().key().semanticEquals(link.target().key()))) {
      return;
    }
    double left = earlier.stream().mapToDouble(Chosen::kept).reduce(1, (a, b) -> a * b);
    double keys = sourceRows(source);
    double tested = stages.rows(table) * left;
    double saved =
        link.target()
                .shuffle()
                .map(shuffle -> SHUFFLED_ROW * Math.min(tested, inputRows(shuffle) * left))
                .orElse(2 * tested)
            * (1 - candidate.kept());
    if (keys <= MAX_KEYS
        && saved > tested + GATHERED_KEY * keys
        && OrderSensitivity.givesSameRows(source)
        && (Stages.isFinished(source)
            || waits.add(table, source, "a dynamic filter on " + link.target().key().name()))) {
      chosen.add(candidate);
    }
  }

  private double kept(KeyLink link) {
    SparkPlan source = link.source().leaf();
    ColumnEstimate keys =
        stages
            .values(source, link.source().key())
            .resized(Math.max(1, stages.rows(source)), sourceRows(source));
    return stages.values(link.target().leaf(), link.target().key()).shareMatching(keys);
  }

  /** Less what the filters from elsewhere, which its estimate knows nothing of, will drop. */
  private double sourceRows(SparkPlan source) {
    Set<SparkPlan> tables = stages.tablesIn(source);
    return stages.rows(source)
        * Stages.keptByFilters(source)
        * chosen.stream()
            .filter(filter -> tables.contains(filter.link().target().leaf()))
            .filter(filter -> !Trees.any(source, node -> node == filter.link().source().leaf()))
            .mapToDouble(Chosen::kept)
            .min()
            .orElse(1);
  }

  /** Rows that a partial aggregate takes cost about as much as shuffled ones. */
  private double inputRows(SparkPlan shuffle) {
    SparkPlan below = shuffle.children().head();
    return stages.rows(below instanceof BaseAggregateExec ? below.children().head() : below);
  }
}
