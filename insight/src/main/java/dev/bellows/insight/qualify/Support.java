package dev.bellows.insight.qualify;

import java.util.Set;
import java.util.function.Predicate;

/**
 * What the engine runs, by the names in the text of a plan. The plug-in knows it.
 *
 * @param operators such as {@code HashAggregate} and {@code Scan parquet}
 * @param fileSystems tells by its scheme whether the engine reads a file system itself
 */
public record Support(
    Set<String> operators,
    Set<String> aggregates,
    Set<String> functions,
    Predicate<String> fileSystems) {}
