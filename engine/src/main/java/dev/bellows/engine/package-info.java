/**
 * Runs a Substrait plan over Arrow batches and Parquet files. Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.engine;

import org.jspecify.annotations.NullMarked;
