/** The public API of Bellows. Its subpackages are internal. */
@NullMarked
package dev.bellows;

import org.jspecify.annotations.NullMarked;
