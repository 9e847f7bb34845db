/** What holds for a piece of one of Spark's plans, wherever it runs. */
@NullMarked
package dev.bellows.plan;

import org.jspecify.annotations.NullMarked;
