/** Runs a query with Bellows and on plain Spark, and compares the two. */
@NullMarked
package dev.bellows.conformance;

import org.jspecify.annotations.NullMarked;
