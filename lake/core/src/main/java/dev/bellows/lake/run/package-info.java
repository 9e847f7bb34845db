/**
 * Runs a pipeline in rounds: one coordinator plans and commits them, and an engine's workers read
 * and write. Internal.
 */
@NullMarked
package dev.bellows.lake.run;

import org.jspecify.annotations.NullMarked;
