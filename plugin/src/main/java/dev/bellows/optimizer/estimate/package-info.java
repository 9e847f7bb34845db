/** Internal. How many rows and values a plan gives, without ANALYZE. */
@NullMarked
package dev.bellows.optimizer.estimate;

import org.jspecify.annotations.NullMarked;
