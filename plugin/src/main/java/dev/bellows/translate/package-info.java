/**
 * Spark's operators and expressions into Substrait, where the answer is the same. Internal: not
 * part of the public API.
 */
@NullMarked
package dev.bellows.translate;

import org.jspecify.annotations.NullMarked;
