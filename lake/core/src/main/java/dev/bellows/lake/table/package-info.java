/** Catalogs, and the columns and partitions of ingest's tables. Internal. */
@NullMarked
package dev.bellows.lake.table;

import org.jspecify.annotations.NullMarked;
