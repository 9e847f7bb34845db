/** Encodes Parquet's pages, for the plug-in's writes and for ingest. Internal. */
@NullMarked
package dev.bellows.pages;

import org.jspecify.annotations.NullMarked;
