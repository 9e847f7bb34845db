/** Kernels of casts. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.cast;

import org.jspecify.annotations.NullMarked;
