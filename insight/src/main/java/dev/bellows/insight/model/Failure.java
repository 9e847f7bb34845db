package dev.bellows.insight.model;

/** The tasks that failed for one reason, and where the first of them ran. */
public record Failure(
    String reason, long tasks, long taskMillis, int firstStage, long firstTask, String executor) {}
