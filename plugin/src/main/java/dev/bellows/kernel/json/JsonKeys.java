package dev.bellows.kernel.json;

import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonOutput;
import java.util.Arrays;

/** {@code json_object_keys}. */
public final class JsonKeys extends JsonKernel {
  private final JsonOutput keys = new JsonOutput();
  private int[] ends = new int[16];

  @Override
  protected void read(int row, CallbackVector result) {
    if (json.peek() != '{') {
      result.setNull(row);
      return;
    }
    keys.truncate(0);
    int count = 0;
    for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      keys.addText(json);
      if (count == ends.length) {
        ends = Arrays.copyOf(ends, 2 * count);
      }
      ends[count++] = keys.size();
      json.skipValue();
    }
    int first = result.addElements(row, count);
    int start = 0;
    for (int i = 0; i < count; i++) {
      result.elements().setBytes(first + i, keys.bytes(), start, ends[i] - start);
      start = ends[i];
    }
  }
}
