/** Tells how an application would do on more or fewer executors. This package is internal. */
@NullMarked
package dev.bellows.insight.scaling;

import org.jspecify.annotations.NullMarked;
