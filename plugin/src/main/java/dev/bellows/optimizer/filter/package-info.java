/** Internal. Filters from the keys of finished stages, and the waiting for them. */
@NullMarked
package dev.bellows.optimizer.filter;

import org.jspecify.annotations.NullMarked;
