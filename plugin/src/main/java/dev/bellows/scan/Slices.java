package dev.bellows.scan;

import java.io.Serializable;
import java.util.List;

/** What one task reads of one scan, as the driver sends it. */
public interface Slices extends Serializable {
  /** Runs in the task, and reads no file yet. */
  List<Slice> resolve();
}
