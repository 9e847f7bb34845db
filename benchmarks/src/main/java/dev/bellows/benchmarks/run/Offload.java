package dev.bellows.benchmarks.run;

import java.util.List;

/**
 * How much of one query Bellows ran natively.
 *
 * @param fallbacks a line for each operator that stayed on Spark, with its reason
 */
public record Offload(boolean fullyNative, int fragments, long replays, List<String> fallbacks) {}
