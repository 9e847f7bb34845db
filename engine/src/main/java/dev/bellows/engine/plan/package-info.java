/**
 * What the engine is given: Substrait plans, their types and functions, and inputs. Internal: not
 * part of the public API.
 */
@NullMarked
package dev.bellows.engine.plan;

import org.jspecify.annotations.NullMarked;
