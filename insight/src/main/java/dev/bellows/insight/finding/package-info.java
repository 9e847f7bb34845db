/** Tells what made an application slow. Each rule is one class. This package is internal. */
@NullMarked
package dev.bellows.insight.finding;

import org.jspecify.annotations.NullMarked;
