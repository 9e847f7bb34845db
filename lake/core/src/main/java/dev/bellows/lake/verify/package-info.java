/** Compares a table and its dead letters with their topics. Internal. */
@NullMarked
package dev.bellows.lake.verify;

import org.jspecify.annotations.NullMarked;
