/**
 * The parts of aggregates that run in Java, over what the engine has gathered for each group.
 * Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.aggregate;

import org.jspecify.annotations.NullMarked;
