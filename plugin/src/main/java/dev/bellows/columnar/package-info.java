/**
 * Batches in Arrow's layout: to and from rows, and packed into blocks. Internal: not part of the
 * public API.
 */
@NullMarked
package dev.bellows.columnar;

import org.jspecify.annotations.NullMarked;
