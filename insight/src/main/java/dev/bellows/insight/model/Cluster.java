package dev.bellows.insight.model;

/**
 * The executors of an application. A slot is the room for one task.
 *
 * @param coreMillis the cores that it held, times how long
 * @param slotMillisInJobs the slots that it held while a job ran, times how long
 * @param busySlotMillis what tasks took of that
 */
public record Cluster(
    int peakExecutors,
    int coresPerExecutor,
    int slotsPerExecutor,
    long coreMillis,
    long slotMillisInJobs,
    long busySlotMillis) {}
