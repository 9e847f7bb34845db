/** Tells how a running pipeline is doing, and what to change. Internal. */
@NullMarked
package dev.bellows.lake.status;

import org.jspecify.annotations.NullMarked;
