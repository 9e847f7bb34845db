/** Tells from a run on plain Spark what Bellows would save. This package is internal. */
@NullMarked
package dev.bellows.insight.qualify;

import org.jspecify.annotations.NullMarked;
