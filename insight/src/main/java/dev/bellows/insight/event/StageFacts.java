package dev.bellows.insight.event;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One attempt of a stage.
 *
 * @param rdds the names of its RDDs
 * @param metrics the values of its accumulators, by their ids
 */
public record StageFacts(
    int id,
    int attempt,
    String name,
    int tasks,
    long submitted,
    long completed,
    Optional<String> failure,
    List<String> rdds,
    Map<Long, Long> metrics) {}
