package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.io.Serializable;

/** The state of one aggregate for one group at a time. A {@link GroupKernel} drives it. */
public interface Accumulator {
  /** Makes one for each thread. */
  interface Factory extends Serializable {
    Accumulator create();
  }

  void clear();

  /**
   * Takes the positions from {@code first} to before {@code end}, and skips nulls.
   *
   * @param fields of the structs that the engine has gathered, or only its values
   */
  void addValues(CallbackVector[] fields, int first, int end);

  /** The bytes stay valid until the group ends. */
  void addBuffer(long address, int length);

  /** In Spark's layout. */
  void writeBuffer(CallbackVector result, int row);

  void writeResult(CallbackVector result, int row);
}
