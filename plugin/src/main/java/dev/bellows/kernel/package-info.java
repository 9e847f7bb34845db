/**
 * Fast forms of Spark's functions in Java, over the engine's vectors. Internal: not part of the
 * public API.
 */
@NullMarked
package dev.bellows.kernel;

import org.jspecify.annotations.NullMarked;
