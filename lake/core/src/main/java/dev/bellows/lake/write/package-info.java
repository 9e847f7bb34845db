/** Writes rows as a table's Parquet files. Internal. */
@NullMarked
package dev.bellows.lake.write;

import org.jspecify.annotations.NullMarked;
