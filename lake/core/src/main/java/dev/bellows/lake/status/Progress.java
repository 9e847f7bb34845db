package dev.bellows.lake.status;

/**
 * One commit.
 *
 * @param writers the workers that wrote a file
 * @param oldestMillis the earliest Kafka timestamp of its records
 */
public record Progress(
    long records, long deadLetters, int files, long bytes, int writers, long oldestMillis) {}
