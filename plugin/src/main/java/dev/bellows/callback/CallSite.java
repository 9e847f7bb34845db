package dev.bellows.callback;

/**
 * What an evaluator needs of its task.
 *
 * @param checkKilled throws if the task has been killed
 */
record CallSite(int partition, Runnable checkKilled, CallCounts counts) {}
