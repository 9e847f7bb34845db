/** Runs pipelines inside the command, and its demo of ingest. Internal. */
@NullMarked
package dev.bellows.cli.ingest;

import org.jspecify.annotations.NullMarked;
