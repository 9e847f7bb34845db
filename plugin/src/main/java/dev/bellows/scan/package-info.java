/**
 * Which Parquet rows the engine may read, and where they lie. Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.scan;

import org.jspecify.annotations.NullMarked;
