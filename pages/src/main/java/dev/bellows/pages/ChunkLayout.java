package dev.bellows.pages;

import org.jspecify.annotations.Nullable;

/**
 * How one stored column is written.
 *
 * @param hasVersion2Pages whether its levels stay outside the compressed part of a page
 * @param hasStatistics whether its pages and chunks have bounds and counts of nulls
 */
public record ChunkLayout(
    PageLayout pages,
    boolean hasVersion2Pages,
    boolean hasStatistics,
    @Nullable BloomLayout bloom) {}
