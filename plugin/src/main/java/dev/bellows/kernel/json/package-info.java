/** Kernels of the JSON functions. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.json;

import org.jspecify.annotations.NullMarked;
