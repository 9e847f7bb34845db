/** Runs a pipeline on Spark Structured Streaming. Internal. */
@NullMarked
package dev.bellows.lake.spark;

import org.jspecify.annotations.NullMarked;
