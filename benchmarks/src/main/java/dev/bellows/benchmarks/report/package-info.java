/** Writes a benchmark's result as a table, a chart and JSON. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.report;

import org.jspecify.annotations.NullMarked;
