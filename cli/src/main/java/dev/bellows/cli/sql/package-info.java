/** Runs the user's SQL on an embedded Spark. This package is internal. */
@NullMarked
package dev.bellows.cli.sql;

import org.jspecify.annotations.NullMarked;
