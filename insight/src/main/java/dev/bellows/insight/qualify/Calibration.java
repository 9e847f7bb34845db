package dev.bellows.insight.qualify;

import dev.bellows.insight.model.Cluster;

/**
 * The shares of Spark's time that remain with Bellows, fitted to TPC-H.
 *
 * @param operators of the time of native operators
 * @param driver of the driver's time between the stages of a native query
 */
public record Calibration(double operators, double driver) {
  /** With one executor, queries fuse. */
  public static final Calibration FUSED = new Calibration(0.12, 0.7);

  public static final Calibration UNFUSED = new Calibration(0.33, 0.9);

  /** The time that remains of a query that gains is taken to be right within this factor. */
  static final double SPREAD = 2;

  static Calibration of(Cluster cluster) {
    return cluster.peakExecutors() == 1 ? FUSED : UNFUSED;
  }
}
