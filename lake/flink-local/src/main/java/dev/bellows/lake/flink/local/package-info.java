/** What the command calls inside Flink's class loader. Internal. */
@NullMarked
package dev.bellows.lake.flink.local;

import org.jspecify.annotations.NullMarked;
