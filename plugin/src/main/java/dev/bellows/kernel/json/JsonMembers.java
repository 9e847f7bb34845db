package dev.bellows.kernel.json;

import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonOutput;
import dev.bellows.pages.json.FieldLookup;
import java.util.Arrays;
import java.util.List;

/**
 * {@code json_tuple}, as an array of its one row. Of equal keys, the last that is not null wins.
 */
public final class JsonMembers extends JsonKernel {
  private static final int MISSING = -1;

  private final FieldLookup lookup;

  /** For each column, the first that has its name. */
  private final int[] sources;

  private final int[] starts;
  private final int[] ends;
  private final JsonOutput output = new JsonOutput();

  public JsonMembers(List<String> names) {
    lookup = FieldLookup.of(names);
    sources = names.stream().mapToInt(names::indexOf).toArray();
    starts = new int[names.size()];
    ends = new int[names.size()];
  }

  @Override
  public boolean takesNulls() {
    return true;
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    return arguments[0].isNull(row)
        ? setMalformed(row, result)
        : super.compute(arguments, row, result);
  }

  @Override
  protected void read(int row, CallbackVector result) {
    Arrays.fill(starts, MISSING);
    output.truncate(0);
    for (boolean more = json.peek() == '{' && json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      int column = lookup.positionOf(json);
      if (column == FieldLookup.ABSENT || json.peek() == 'n') {
        json.skipValue();
      } else {
        starts[column] = output.size();
        output.addValue(json);
        ends[column] = output.size();
      }
    }
    write(row, result);
  }

  @Override
  protected boolean setMalformed(int row, CallbackVector result) {
    Arrays.fill(starts, MISSING);
    write(row, result);
    return true;
  }

  private void write(int row, CallbackVector result) {
    int element = result.addElements(row, 1);
    for (int column = 0; column < sources.length; column++) {
      CallbackVector field = result.elements().field(column);
      int start = starts[sources[column]];
      if (start == MISSING) {
        field.setNull(element);
      } else {
        field.setBytes(element, output.bytes(), start, ends[sources[column]] - start);
      }
    }
  }
}
