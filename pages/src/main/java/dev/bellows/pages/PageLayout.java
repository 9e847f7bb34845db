package dev.bellows.pages;

/**
 * Where a page ends.
 *
 * @param dictionaryBytes 0 for no dictionaries
 */
public record PageLayout(int pageBytes, int pageRows, int dictionaryBytes) {}
