/** Writes numbers, and text from a log, for people. This package is internal. */
@NullMarked
package dev.bellows.insight.text;

import org.jspecify.annotations.NullMarked;
