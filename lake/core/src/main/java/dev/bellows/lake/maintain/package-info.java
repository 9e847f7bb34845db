/** Keeps any Iceberg table quick to query, beside its writers and with no engine. Internal. */
@NullMarked
package dev.bellows.lake.maintain;

import org.jspecify.annotations.NullMarked;
