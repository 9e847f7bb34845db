/**
 * What a running application shows of itself: its summary, and the Bellows tab. This package is
 * internal.
 */
@NullMarked
package dev.bellows.ui;

import org.jspecify.annotations.NullMarked;
