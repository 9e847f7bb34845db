package dev.bellows.kernel.json;

import static dev.bellows.pages.json.JsonInput.require;

import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonOutput;
import dev.bellows.json.JsonPath;
import dev.bellows.pages.json.FieldLookup;
import java.util.List;

/**
 * {@code get_json_object}. Like Spark's, it reads all of the first value, since a fault anywhere in
 * it makes the result null, and ignores what follows.
 */
public final class JsonExtraction extends JsonKernel {
  private final JsonPath.Step[] steps;
  private final FieldLookup[] keys;
  private final JsonOutput output = new JsonOutput();

  /** How many of the output's arrays are open. */
  private int depth;

  public JsonExtraction(String path) {
    steps = JsonPath.parse(path).toArray(JsonPath.Step[]::new);
    keys = new FieldLookup[steps.length];
    for (int i = 0; i < steps.length; i++) {
      if (isWildcard(i) && isWildcard(i + 1)) {
        throw JsonPath.unsupported(path);
      }
      keys[i] =
          FieldLookup.of(steps[i] instanceof JsonPath.Key key ? List.of(key.name()) : List.of());
    }
  }

  @Override
  protected void read(int row, CallbackVector result) {
    boolean isScalar = !isAtContainer();
    output.truncate(0);
    depth = 0;
    if ((isScalar && steps.length > 0) || !follow(0, false)) {
      result.setNull(row);
      return;
    }
    require(!isScalar || json.isAtEnd());
    result.setBytes(row, output.bytes(), 0, output.size());
  }

  /**
   * Reads the next value, and tells whether the rest of the path matched in it.
   *
   * @param isQuoted whether strings keep their quotes, and a single match its brackets
   */
  private boolean follow(int step, boolean isQuoted) {
    if (step == steps.length) {
      separate();
      if (isQuoted) {
        output.reprint(json);
      } else {
        output.addValue(json);
      }
      return true;
    }
    boolean isKey = steps[step] instanceof JsonPath.Key;
    if (json.peek() != (isKey ? '{' : '[')) {
      json.skipValue();
      return false;
    } else if (isKey) {
      return followKey(step, isQuoted);
    }
    return steps[step] instanceof JsonPath.Index index
        ? followIndex(index.position(), step, isQuoted || isWildcard(step + 1))
        : followAll(step, isQuoted);
  }

  /** Of equal keys, the first in which the path matches counts. A null matches nothing. */
  private boolean followKey(int step, boolean isQuoted) {
    boolean matched = false;
    for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      if (!matched && keys[step].positionOf(json) == 0 && json.peek() != 'n') {
        matched = follow(step + 1, isQuoted);
      } else {
        json.skipValue();
      }
    }
    return matched;
  }

  private boolean followIndex(int position, int step, boolean isQuoted) {
    boolean matched = false;
    int at = 0;
    for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
      if (at++ == position) {
        matched = follow(step + 1, isQuoted);
      } else {
        json.skipValue();
      }
    }
    return matched;
  }

  private boolean followAll(int step, boolean isQuoted) {
    separate();
    output.add('[');
    depth++;
    int matches = 0;
    for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
      matches += follow(step + 1, true) ? 1 : 0;
    }
    depth--;
    if (isQuoted || matches > 1) {
      output.add(']');
    } else {
      int kept = matches == 0 ? 0 : output.size() - 1;
      System.arraycopy(output.bytes(), 1, output.bytes(), 0, kept);
      output.truncate(kept);
    }
    return matches > 0;
  }

  private void separate() {
    if (depth == 0) {
      // An earlier key of the same name has left empty brackets.
      require(output.size() == 0);
    } else if (output.bytes()[output.size() - 1] != '[') {
      output.add(',');
    }
  }

  private boolean isWildcard(int step) {
    return step < steps.length && steps[step] instanceof JsonPath.Wildcard;
  }
}
