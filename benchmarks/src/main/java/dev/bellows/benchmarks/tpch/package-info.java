/** The data and the queries of TPC-H. This package is internal. */
@NullMarked
package dev.bellows.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
