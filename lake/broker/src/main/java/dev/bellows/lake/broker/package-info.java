/** Kafka for the demo, the benchmark and the tests. Internal. */
@NullMarked
package dev.bellows.lake.broker;

import org.jspecify.annotations.NullMarked;
