/** Kernels of arrays and maps. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.collection;

import org.jspecify.annotations.NullMarked;
