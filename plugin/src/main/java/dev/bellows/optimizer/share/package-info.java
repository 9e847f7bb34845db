/** Internal. Does the work that parts of a query have in common once. */
@NullMarked
package dev.bellows.optimizer.share;

import org.jspecify.annotations.NullMarked;
