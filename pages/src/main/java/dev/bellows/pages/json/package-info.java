/** Reads the tokens of strict JSON from bytes, for the plug-in and for ingest. Internal. */
@NullMarked
package dev.bellows.pages.json;

import org.jspecify.annotations.NullMarked;
