/** Kernels of text functions. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.text;

import org.jspecify.annotations.NullMarked;
