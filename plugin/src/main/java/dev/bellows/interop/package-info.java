/** Scala's collections and Spark's trees, seen from Java. Internal: not part of the public API. */
@NullMarked
package dev.bellows.interop;

import org.jspecify.annotations.NullMarked;
