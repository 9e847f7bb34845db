package dev.bellows.settings;

import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.network.util.ByteUnit;
import org.apache.spark.sql.internal.SQLConf;

/** The settings of the optimizer. All can be changed with {@code SET}. */
public final class OptimizerSettings {
  static final String PREFIX = "spark.bellows.optimizer.";
  public static final String LOCATION_KEY = PREFIX + "materialization.location";

  private static final Map<Switch, ConfigEntry<Object>> SWITCHES =
      Stream.of(Switch.values())
          .collect(
              Collectors.toMap(
                  rule -> rule,
                  rule ->
                      SQLConf.buildConf(rule.key())
                          .doc("Turns the rule \"" + rule.title() + "\" on or off.")
                          .booleanConf()
                          .createWithDefault(rule.isOnByDefault())));
  private static final ConfigEntry<Object> FILTER_INDEPENDENCE =
      fraction(
          "filterIndependence",
          0.75,
          "How independent the conjuncts of a filter are taken to be. At 1 their shares multiply; at 0 the least counts.");
  private static final ConfigEntry<Object> JOIN_INDEPENDENCE =
      fraction("joinIndependence", 0.25, "How independent the clauses of a join are taken to be.");
  private static final ConfigEntry<Object> MIN_ROWS =
      count(
          "minRows", 100_000, "Joins of smaller tables are not reordered, filtered or held back.");
  private static final ConfigEntry<String> POLICY =
      SQLConf.buildConf(PREFIX + "executionPolicy")
          .doc(
              "Which stages that could start are made to wait: prioritize-utilization, phased or all-at-once.")
          .stringConf()
          .transform(value -> value.trim().toLowerCase(Locale.ROOT))
          .checkValues(
              Scala.seq(Stream.of(ExecutionPolicy.values()).map(String::valueOf).toList()).toSet())
          .createWithDefault(ExecutionPolicy.PRIORITIZE_UTILIZATION.toString());
  private static final ConfigEntry<Object> AGGREGATION_ROWS =
      count(
          "adaptiveAggregation.minRows",
          100_000,
          "The rows by which a task judges its partial aggregate.");
  private static final ConfigEntry<Object> AGGREGATION_RATIO =
      fraction(
          "adaptiveAggregation.ratio",
          0.95,
          "With more groups for each row, a task does not aggregate before the shuffle.");
  private static final ConfigEntry<String> LOCATION =
      SQLConf.buildConf(LOCATION_KEY)
          .doc("A folder in which the results of CTEs are kept for later queries. Empty for none.")
          .stringConf()
          .createWithDefault("");
  private static final ConfigEntry<Object> MAX_SIZE =
      SQLConf.buildConf(PREFIX + "materialization.maxSize")
          .doc(
              "The most that each user's stored results may take, in bytes unless a unit is given.")
          .bytesConf(ByteUnit.BYTE)
          .checkValue(bytes -> (Long) bytes >= 0, "It must not be negative.")
          .createWithDefaultString("10g");

  private OptimizerSettings() {}

  static List<ConfigEntry<?>> all() {
    List<ConfigEntry<?>> all = new ArrayList<>(SWITCHES.values());
    all.addAll(
        List.of(
            FILTER_INDEPENDENCE,
            JOIN_INDEPENDENCE,
            MIN_ROWS,
            POLICY,
            AGGREGATION_ROWS,
            AGGREGATION_RATIO,
            MAX_SIZE));
    return all;
  }

  public static boolean isOn(Switch rule, SQLConf conf) {
    return Settings.isEnabled(conf) && (Boolean) conf.getConf(SWITCHES.get(rule));
  }

  public static double filterIndependence(SQLConf conf) {
    return (Double) conf.getConf(FILTER_INDEPENDENCE);
  }

  public static double joinIndependence(SQLConf conf) {
    return (Double) conf.getConf(JOIN_INDEPENDENCE);
  }

  public static int minRows(SQLConf conf) {
    return (Integer) conf.getConf(MIN_ROWS);
  }

  public static ExecutionPolicy policy(SQLConf conf) {
    return ExecutionPolicy.valueOf(conf.getConf(POLICY).toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public static int aggregationRows(SQLConf conf) {
    return (Integer) conf.getConf(AGGREGATION_ROWS);
  }

  public static double aggregationRatio(SQLConf conf) {
    return (Double) conf.getConf(AGGREGATION_RATIO);
  }

  public static Optional<String> storeLocation(SQLConf conf) {
    return Optional.of(conf.getConf(LOCATION).strip())
        .filter(folder -> !folder.isEmpty() && Settings.isEnabled(conf));
  }

  public static long storeBytes(SQLConf conf) {
    return (Long) conf.getConf(MAX_SIZE);
  }

  private static ConfigEntry<Object> fraction(String name, double usual, String text) {
    return SQLConf.buildConf(PREFIX + name)
        .doc(text)
        .doubleConf()
        .checkValue(value -> (Double) value >= 0 && (Double) value <= 1, "It must be from 0 to 1.")
        .createWithDefault(usual);
  }

  private static ConfigEntry<Object> count(String name, int usual, String text) {
    return SQLConf.buildConf(PREFIX + name)
        .doc(text)
        .intConf()
        .checkValue(value -> (Integer) value >= 0, "It must not be negative.")
        .createWithDefault(usual);
  }
}
