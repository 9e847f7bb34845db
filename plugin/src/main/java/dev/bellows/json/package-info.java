/**
 * Reads and writes JSON as Spark does, over bytes, and declines what it cannot prove. Internal: not
 * part of the public API.
 */
@NullMarked
package dev.bellows.json;

import org.jspecify.annotations.NullMarked;
