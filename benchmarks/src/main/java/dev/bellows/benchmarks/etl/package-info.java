/** A web shop's nightly job, and the raw files that it reads. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.etl;

import org.jspecify.annotations.NullMarked;
