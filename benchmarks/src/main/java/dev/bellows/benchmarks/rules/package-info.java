/** A workload for each rule of the optimizer, and its tables. */
@NullMarked
package dev.bellows.benchmarks.rules;

import org.jspecify.annotations.NullMarked;
