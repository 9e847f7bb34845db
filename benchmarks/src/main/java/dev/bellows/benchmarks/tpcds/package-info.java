/** The data and the queries of TPC-DS. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.tpcds;

import org.jspecify.annotations.NullMarked;
