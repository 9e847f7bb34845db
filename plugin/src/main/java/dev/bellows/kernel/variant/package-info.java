/** Kernels that make and read variants. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.variant;

import org.jspecify.annotations.NullMarked;
