/** Internal. The order and the method of joins. */
@NullMarked
package dev.bellows.optimizer.join;

import org.jspecify.annotations.NullMarked;
