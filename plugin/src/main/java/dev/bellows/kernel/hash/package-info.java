/** Kernels of hashes, checksums and encodings. Internal: not part of the public API. */
@NullMarked
package dev.bellows.kernel.hash;

import org.jspecify.annotations.NullMarked;
