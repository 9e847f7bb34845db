/** Internal. Keeps the results of CTEs for later queries. */
@NullMarked
package dev.bellows.optimizer.store;

import org.jspecify.annotations.NullMarked;
