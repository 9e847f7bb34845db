/** Data of shapes that are hard on a columnar engine. */
@NullMarked
package dev.bellows.benchmarks.shapes;

import org.jspecify.annotations.NullMarked;
