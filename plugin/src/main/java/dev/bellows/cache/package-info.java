/** Fills Spark's cache faster, with the bytes that Spark would put there. Internal. */
@NullMarked
package dev.bellows.cache;

import org.jspecify.annotations.NullMarked;
