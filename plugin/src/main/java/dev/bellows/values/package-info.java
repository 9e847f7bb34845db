/**
 * Numbers, dates and times: parsed from UTF-8 bytes, printed as such, and moved between zones, with
 * Spark's results. Each method takes only what it can prove, and declines the rest for Spark's own
 * code. Internal: not part of the public API.
 */
@NullMarked
package dev.bellows.values;

import org.jspecify.annotations.NullMarked;
