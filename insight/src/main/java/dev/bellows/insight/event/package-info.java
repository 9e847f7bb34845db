/**
 * What Spark tells of an application, whether through a log or a listener. This package is
 * internal.
 */
@NullMarked
package dev.bellows.insight.event;

import org.jspecify.annotations.NullMarked;
