/** Small queries of the kinds that native engines have got wrong, with Spark's answers. */
@NullMarked
package dev.bellows.conformance.cases;

import org.jspecify.annotations.NullMarked;
