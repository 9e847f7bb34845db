/** A table's columns: which are ingest's own, and how the others grow and change type. Internal. */
@NullMarked
package dev.bellows.lake.schema;

import org.jspecify.annotations.NullMarked;
