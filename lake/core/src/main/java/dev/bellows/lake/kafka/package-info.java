/** Reads topics, and tells what they hold. Internal. */
@NullMarked
package dev.bellows.lake.kafka;

import org.jspecify.annotations.NullMarked;
