/** Kernels of dates and times. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.time;

import org.jspecify.annotations.NullMarked;
