/** The pipeline file, and what it says. Internal. */
@NullMarked
package dev.bellows.lake.pipeline;

import org.jspecify.annotations.NullMarked;
