/** The bellows command: its options, messages and exit statuses. This package is internal. */
@NullMarked
package dev.bellows.cli;

import org.jspecify.annotations.NullMarked;
