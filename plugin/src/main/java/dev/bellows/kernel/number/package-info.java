/** Kernels of arithmetic and rounding. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.number;

import org.jspecify.annotations.NullMarked;
