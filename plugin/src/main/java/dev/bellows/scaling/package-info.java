/** Sizes a running application by its remaining work. This package is internal. */
@NullMarked
package dev.bellows.scaling;

import org.jspecify.annotations.NullMarked;
