package dev.bellows.programs;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A chain of steps with an action and settings, which all follow from a seed.
 *
 * @param omitted the parts that shrinking has taken away
 * @param parts those that it still can
 */
record Program(
    long seed,
    Set<String> omitted,
    Set<String> parts,
    Frame frame,
    Action action,
    Map<String, String> settings) {
  private record Setting(String name, double chance, String key, String value) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting("aqe", 0.2, "spark.sql.adaptive.enabled", "false"),
          new Setting("ansi", 0.2, "spark.sql.ansi.enabled", "false"),
          new Setting("broadcast", 0.2, "spark.sql.autoBroadcastJoinThreshold", "-1"),
          new Setting("coalesce", 0.3, "spark.sql.adaptive.coalescePartitions.enabled", "false"),
          new Setting("partitions", 0.4, "spark.sql.shuffle.partitions", "4"),
          new Setting("splits", 0.1, "spark.sql.files.maxPartitionBytes", "128k"),
          // The cost rules would leave much alone on tables as small as these.
          new Setting("fallback", 0.5, "spark.bellows.fallback", "operator"),
          new Setting("rules", 0.6, "spark.bellows.optimizer.minRows", "0"),
          new Setting("bypass", 0.3, "spark.bellows.optimizer.adaptiveAggregation.minRows", "100"));

  static Program of(long seed, Set<String> omitted) {
    Set<String> parts = new TreeSet<>();
    Site site = new Site(seed, omitted, parts);
    Frame frame = site.trunk();
    Action action = Action.choose(site.branch("end"), frame);
    Map<String, String> settings = new TreeMap<>();
    for (Setting setting : SETTINGS) {
      if (new Dice(seed, setting.name).chance(setting.chance) && site.keeps(setting.name)) {
        settings.put(setting.key, setting.value);
      }
    }
    return new Program(seed, omitted, parts, action.input(), action, settings);
  }

  boolean hasTies() {
    return !frame.areExact(frame.names()) || Theme.of(seed) == Theme.TIES;
  }

  /** A replay may round a sum otherwise than the engine does, as may a retry on Spark. */
  boolean survivesReplays() {
    return !code().contains(SubquerySteps.OWN_TOTAL + "_");
  }

  Program without(String part) {
    Set<String> fewer = new TreeSet<>(omitted);
    fewer.add(part);
    return of(seed, fewer);
  }

  /** The options that run it alone. */
  String options() {
    String without = omitted.isEmpty() ? "" : " -Dwithout=" + String.join(",", omitted);
    return "-Donly=%d%s".formatted(seed, without);
  }

  /** As PySpark. */
  String code() {
    return settings.entrySet().stream()
            .map(
                each ->
                    "spark.conf.set(\"%s\", \"%s\")\n".formatted(each.getKey(), each.getValue()))
            .collect(Collectors.joining())
        + frame.node().code()
        + action.code();
  }
}
