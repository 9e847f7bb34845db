/** Encodes Parquet files for Spark's writes. Internal: not part of the public API. */
@NullMarked
package dev.bellows.write;

import org.jspecify.annotations.NullMarked;
