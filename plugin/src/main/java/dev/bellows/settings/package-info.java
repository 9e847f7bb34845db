/**
 * The settings, and the memory and cores that follow from them. Internal: not part of the public
 * API.
 */
@NullMarked
package dev.bellows.settings;

import org.jspecify.annotations.NullMarked;
