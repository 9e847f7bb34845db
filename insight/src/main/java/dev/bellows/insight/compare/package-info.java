/** Finds what changed between two runs of one job. This package is internal. */
@NullMarked
package dev.bellows.insight.compare;

import org.jspecify.annotations.NullMarked;
