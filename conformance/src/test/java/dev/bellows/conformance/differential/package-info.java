/** Generates tables and queries from a seed, and shrinks those on which Bellows differs. */
@NullMarked
package dev.bellows.conformance.differential;

import org.jspecify.annotations.NullMarked;
