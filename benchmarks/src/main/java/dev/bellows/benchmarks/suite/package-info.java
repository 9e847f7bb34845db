/**
 * What every benchmark consists of: generated tables, and queries over them. This package is
 * internal.
 */
@NullMarked
package dev.bellows.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
