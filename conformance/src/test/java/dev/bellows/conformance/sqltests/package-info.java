/** Runs the sql-tests files of Spark's tests jar. */
@NullMarked
package dev.bellows.conformance.sqltests;

import org.jspecify.annotations.NullMarked;
