/** The protocol that commits offsets with their rows, and fences off stale writers. Internal. */
@NullMarked
package dev.bellows.lake.commit;

import org.jspecify.annotations.NullMarked;
