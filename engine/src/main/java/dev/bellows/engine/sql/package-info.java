/** Spells a Substrait plan in DuckDB's SQL. Internal: not part of the public API. */
@NullMarked
package dev.bellows.engine.sql;

import org.jspecify.annotations.NullMarked;
