/** Blocks through Spark's own shuffle. Internal: not part of the public API. */
@NullMarked
package dev.bellows.exchange;

import org.jspecify.annotations.NullMarked;
