package dev.bellows.optimizer.share;

import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.optimizer.CollapseProject;
import org.apache.spark.sql.catalyst.optimizer.ColumnPruning;
import org.apache.spark.sql.catalyst.optimizer.CombineFilters;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds the plans among several that merge, and that are cheaper merged. */
final class Clusters {
  /** Beyond this, plans of one shape merge all together or not at all. */
  private static final int MAX_TRIED_ONE_BY_ONE = 24;

  /** The views are in the order of the members. */
  record Cluster(List<LogicalPlan> members, Merged merged) {}

  private Clusters() {}

  static List<Cluster> among(List<LogicalPlan> plans, Predicate<Cluster> pays) {
    IdentityHashMap<LogicalPlan, Integer> shapes = new IdentityHashMap<>();
    List<Cluster> clusters = new ArrayList<>();
    for (List<LogicalPlan> alike :
        plans.stream()
            .collect(
                Collectors.groupingBy(
                    plan -> shape(plan, shapes), LinkedHashMap::new, Collectors.toList()))
            .values()) {
      List<LogicalPlan> rest = new ArrayList<>(alike);
      Optional<Cluster> all = of(rest, pays);
      all.ifPresent(clusters::add);
      while (all.isEmpty()
          && rest.size() > 1
          && alike.size() > 2
          && alike.size() <= MAX_TRIED_ONE_BY_ONE) {
        Optional<Cluster> next = aroundFirst(rest, pays);
        next.ifPresent(clusters::add);
        rest.removeIf(
            Trees.identitySet(next.map(Cluster::members).orElse(List.of(rest.get(0))))::contains);
      }
    }
    return clusters;
  }

  /** Equal for plans that may merge. */
  static int shape(LogicalPlan plan, IdentityHashMap<LogicalPlan, Integer> known) {
    LogicalPlan core = PlanMerger.core(plan);
    Integer shape = known.get(core);
    if (shape == null) {
      List<?> parts =
          core.children().isEmpty()
              ? List.of(core.schema().fieldNames())
              : Trees.children(core).stream().map(child -> shape(child, known)).toList();
      shape = Objects.hash(core.nodeName(), parts);
      known.put(core, shape);
    }
    return shape;
  }

  private static Optional<Cluster> aroundFirst(List<LogicalPlan> plans, Predicate<Cluster> pays) {
    Optional<Cluster> found = Optional.empty();
    for (LogicalPlan plan : plans.subList(1, plans.size())) {
      List<LogicalPlan> members =
          new ArrayList<>(found.map(Cluster::members).orElse(plans.subList(0, 1)));
      members.add(plan);
      Optional<Cluster> larger = of(members, pays);
      found = larger.isPresent() ? larger : found;
    }
    return found;
  }

  private static Optional<Cluster> of(List<LogicalPlan> members, Predicate<Cluster> pays) {
    return members.size() < 2
        ? Optional.empty()
        : PlanMerger.merge(members)
            .map(merged -> new Cluster(List.copyOf(members), merged))
            .filter(pays);
  }

  /** Without the columns that no one reads, and with its filters next to each other as one. */
  static LogicalPlan tidy(LogicalPlan plan) {
    return CollapseProject.apply(ColumnPruning.apply(CombineFilters.apply(plan)));
  }
}
