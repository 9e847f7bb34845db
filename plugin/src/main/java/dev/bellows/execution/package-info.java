/**
 * Runs fragments as Spark tasks, and replays those that fail. Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.execution;

import org.jspecify.annotations.NullMarked;
