package dev.bellows.kernel.regex;

import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import java.util.Set;

/** The functions that search text for a constant pattern. */
public final class RegexKernels {
  private RegexKernels() {}

  public static Kernel matches(String pattern) {
    Regex regex = Regex.of(pattern, Set.of());
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      result.setBits(row, regex.find() ? 1 : 0);
      return !regex.gaveUp();
    };
  }

  public static Kernel position(String pattern) {
    Regex regex = Regex.of(pattern, Set.of());
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      long text = arguments[0].address(row);
      result.setBits(row, regex.find() ? 1 + Utf8.count(text, text + regex.start(0)) : 0);
      // Some versions of Spark count a surrogate pair as two.
      return !regex.gaveUp() && regex.isInBasicPlane(regex.start(0));
    };
  }

  public static Kernel extract(String pattern, int group) {
    Regex regex = Regex.of(pattern, Set.of(group));
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      int length = regex.find() ? regex.end(group) - regex.start(group) : 0;
      result.setBytes(row, arguments[0].address(row) + regex.start(group), length);
      return !regex.gaveUp();
    };
  }

  public static Kernel extractAll(String pattern, int group) {
    Regex regex = Regex.of(pattern, Set.of(group));
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      long text = arguments[0].address(row);
      result.addElements(row, 0);
      while (regex.find()) {
        int start = regex.start(group);
        result
            .elements()
            .setBytes(result.appendElement(row), text + start, regex.end(group) - start);
      }
      return !regex.gaveUp();
    };
  }
}
