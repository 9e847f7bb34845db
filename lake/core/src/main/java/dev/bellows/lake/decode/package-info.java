/** Turns the bytes of records into rows, and finds the columns that they need. Internal. */
@NullMarked
package dev.bellows.lake.decode;

import org.jspecify.annotations.NullMarked;
