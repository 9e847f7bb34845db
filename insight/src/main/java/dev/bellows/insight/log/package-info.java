/** Finds event logs and reads their events. This package is internal. */
@NullMarked
package dev.bellows.insight.log;

import org.jspecify.annotations.NullMarked;
