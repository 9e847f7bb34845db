package dev.bellows.kernel.json;

import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonLimits;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import dev.bellows.pages.json.JsonInput;

/**
 * A function of JSON without a schema, in its first argument. Spark's parser for these also takes
 * single quotes, and controls within strings. So any other break of the grammar is malformed to it.
 */
public abstract class JsonKernel implements Kernel {
  protected final JsonInput json = new JsonInput(JsonLimits.MAX_DEPTH);
  private final Bytes text = new Bytes();

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    if (arguments[0].length(row) > JsonLimits.MAX_BYTES) {
      return false;
    }
    json.reset(text.load(arguments[0], row), 0, text.length());
    if (json.isAtEnd()) {
      return setMalformed(row, result);
    }
    try {
      read(row, result);
      return true;
    } catch (JsonInput.Unusual e) {
      return e.isSyntax() && (json.isAtEnd() || json.peek() != '\'') && setMalformed(row, result);
    }
  }

  /** Sets the row, but only once it has read all that it needs. The input has a token. */
  protected abstract void read(int row, CallbackVector result);

  /** False if it declines. */
  protected boolean setMalformed(int row, CallbackVector result) {
    result.setNull(row);
    return true;
  }

  protected boolean isAtContainer() {
    return json.peek() == '{' || json.peek() == '[';
  }
}
