/**
 * The row logic of {@code MERGE}, {@code UPDATE} and {@code DELETE}: what can be computed twice
 * goes to the engine, and what counts is done once, above it.
 */
@NullMarked
package dev.bellows.change;

import org.jspecify.annotations.NullMarked;
