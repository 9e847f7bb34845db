/** Feeds Iceberg tables from Kafka exactly once. Internal. */
@NullMarked
package dev.bellows.lake;

import org.jspecify.annotations.NullMarked;
