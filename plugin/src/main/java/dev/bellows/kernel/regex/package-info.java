/**
 * Java's regular expressions over UTF-8 bytes, and the kernels that use them. Internal: not part of
 * the public API.
 */
@NullMarked
package dev.bellows.kernel.regex;

import org.jspecify.annotations.NullMarked;
