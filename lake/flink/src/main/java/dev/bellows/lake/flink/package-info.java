/** Runs a pipeline on Flink. Internal. */
@NullMarked
package dev.bellows.lake.flink;

import org.jspecify.annotations.NullMarked;
