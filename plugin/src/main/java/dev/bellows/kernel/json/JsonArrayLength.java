package dev.bellows.kernel.json;

import dev.bellows.engine.CallbackVector;

/** {@code json_array_length}. */
public final class JsonArrayLength extends JsonKernel {
  @Override
  protected void read(int row, CallbackVector result) {
    if (json.peek() != '[') {
      result.setNull(row);
      return;
    }
    int length = 0;
    for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
      json.skipValue();
      length++;
    }
    result.setBits(row, length);
  }
}
