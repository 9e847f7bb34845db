/**
 * Finds work that a plan can leave out with no change to its answer. Internal: not part of the
 * public API.
 */
@NullMarked
package dev.bellows.optimizer;

import org.jspecify.annotations.NullMarked;
