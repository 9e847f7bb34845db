package dev.bellows.pages;

/**
 * The size of a column chunk's Bloom filter.
 *
 * @param distinctValues 0 to size it for as many as the chunk has
 */
public record BloomLayout(int maxBytes, double falsePositives, long distinctValues) {}
