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
      boolean isFound = regex.find();
      int start = isFound ? regex.start(0) : 0;
      result.setBits(row, isFound ? 1 + Utf8.count(regex.address(), regex.address() + start) : 0);
      // Some versions of Spark count a surrogate pair as two.
      return !regex.gaveUp() && regex.isInBasicPlane(start);
    };
  }

  public static Kernel extract(String pattern, int group) {
    Regex regex = Regex.of(pattern, Set.of(group));
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      if (regex.find()) {
        result.setBytes(
            row, regex.address() + regex.start(group), regex.end(group) - regex.start(group));
      } else {
        result.setBytes(row, regex.address(), 0);
      }
      return !regex.gaveUp();
    };
  }

  public static Kernel extractAll(String pattern, int group) {
    Regex regex = Regex.of(pattern, Set.of(group));
    return (arguments, row, result) -> {
      if (!regex.reset(arguments[0], row)) {
        return false;
      }
      long text = regex.address();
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
