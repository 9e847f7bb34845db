/**
 * The one model of an application, and the recorder that builds it from events. This package is
 * internal.
 */
@NullMarked
package dev.bellows.insight.model;

import org.jspecify.annotations.NullMarked;
