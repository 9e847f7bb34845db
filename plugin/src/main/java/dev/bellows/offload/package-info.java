/**
 * Cuts a Spark plan into fragments, and says why the rest stays on Spark. Internal: not part of the
 * public API.
 */
@NullMarked
package dev.bellows.offload;

import org.jspecify.annotations.NullMarked;
