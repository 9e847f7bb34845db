package dev.bellows.insight.qualify;

import java.util.Set;

/**
 * What the engine runs, by the names in the text of a plan. The plug-in knows it.
 *
 * @param operators such as {@code HashAggregate} and {@code Scan parquet}
 */
public record Support(Set<String> operators, Set<String> aggregates, Set<String> functions) {}
