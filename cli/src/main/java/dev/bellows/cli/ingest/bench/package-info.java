/** The studies of {@code bench ingest}. Internal. */
@NullMarked
package dev.bellows.cli.ingest.bench;

import org.jspecify.annotations.NullMarked;
