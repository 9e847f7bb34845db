package dev.bellows.engine;

import org.apache.arrow.vector.VectorSchemaRoot;

/** Receives the result of a run, on the run's own thread while the caller waits. */
public interface BatchSink {
  /** The batch is valid only during the call. A plan with no columns gives one to be ignored. */
  void accept(VectorSchemaRoot batch);

  /** Drops what it has received, because the run starts over. */
  void reset();
}
