package dev.bellows.kernel.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** {@code regexp_replace} with a constant pattern and replacement. */
public final class RegexReplace implements Kernel {
  private final Regex regex;

  /** The replacement is each text followed by its group, and then one more text. */
  private final byte[][] texts;

  private final int[] groups;
  private final Bytes output = new Bytes();

  /** Reads the replacement as {@link Matcher#appendReplacement} does. */
  public RegexReplace(String pattern, String replacement) {
    int groupCount = Regex.groupCount(pattern);
    List<StringBuilder> literals = new ArrayList<>(List.of(new StringBuilder()));
    List<Integer> references = new ArrayList<>();
    for (int at = 0; at < replacement.length(); ) {
      char c = replacement.charAt(at++);
      if (c == '$' && digit(replacement, at) >= 0) {
        int group = digit(replacement, at++);
        while (digit(replacement, at) >= 0 && 10 * group + digit(replacement, at) <= groupCount) {
          group = 10 * group + digit(replacement, at++);
        }
        references.add(group);
        literals.add(new StringBuilder());
      } else if (c == '$' || (c == '\\' && at == replacement.length())) {
        throw new UnsupportedPlanException("a replacement with a named group or a stray " + c);
      } else {
        literals.get(literals.size() - 1).append(c == '\\' ? replacement.charAt(at++) : c);
      }
    }
    regex = Regex.of(pattern, Set.copyOf(references));
    texts = literals.stream().map(text -> text.toString().getBytes(UTF_8)).toArray(byte[][]::new);
    groups = references.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    if (!regex.reset(arguments[0], row)) {
      return false;
    }
    long text = regex.address();
    output.clear();
    int copied = 0;
    while (regex.find()) {
      output.append(text + copied, regex.start(0) - copied);
      for (int i = 0; i < groups.length; i++) {
        output.append(texts[i]);
        output.append(text + regex.start(groups[i]), regex.end(groups[i]) - regex.start(groups[i]));
      }
      output.append(texts[groups.length]);
      copied = regex.end(0);
    }
    output.append(text + copied, regex.length() - copied);
    output.writeTo(result, row);
    return !regex.gaveUp();
  }

  private static int digit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'
        ? text.charAt(at) - '0'
        : -1;
  }
}
