package dev.bellows.execution;

/** How the tasks of a fused fragment share its work: {@link AllCores} or {@link Shares}. */
public interface Fusion {}
