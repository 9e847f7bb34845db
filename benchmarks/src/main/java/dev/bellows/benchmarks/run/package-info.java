/** Times each engine in a JVM of its own. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.run;

import org.jspecify.annotations.NullMarked;
