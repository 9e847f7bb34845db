package dev.bellows.benchmarks.run;

/**
 * What every engine is given.
 *
 * @param megabytes heap and native memory together
 */
public record Resources(int cores, long megabytes, int shufflePartitions) {}
