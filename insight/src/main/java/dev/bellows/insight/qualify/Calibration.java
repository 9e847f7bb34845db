package dev.bellows.insight.qualify;

import dev.bellows.insight.model.Cluster;

/**
 * What remains of Spark's time with Bellows, fitted to TPC-H.
 *
 * @param operators the share of the time of native operators
 * @param nanosPerRow besides, for each row of a native scan, however little Spark did with it
 * @param driver the share of the driver's time between the stages of a native query
 */
public record Calibration(double operators, double nanosPerRow, double driver) {
  /** With one executor, queries fuse. */
  public static final Calibration FUSED = new Calibration(0.06, 25, 0.7);

  public static final Calibration UNFUSED = new Calibration(0.13, 50, 0.9);

  /** The time that remains of a query that gains is taken to be right within this factor. */
  static final double SPREAD = 2;

  static Calibration of(Cluster cluster) {
    return cluster.peakExecutors() == 1 ? FUSED : UNFUSED;
  }
}
