/**
 * Reads CSV and JSON-lines files into batches, and leaves to Spark's own parser each line that is
 * not plain. Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.text;

import org.jspecify.annotations.NullMarked;
