/** Decides whether two results of one query are the same answer. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.answer;

import org.jspecify.annotations.NullMarked;
