/**
 * A report as blocks, and the ways to write them: text and HTML with charts. This package is
 * internal.
 */
@NullMarked
package dev.bellows.insight.page;

import org.jspecify.annotations.NullMarked;
