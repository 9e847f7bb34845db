/**
 * The reports: as blocks for people, and as JSON, whose keys are public. This package is internal.
 */
@NullMarked
package dev.bellows.insight.report;

import org.jspecify.annotations.NullMarked;
