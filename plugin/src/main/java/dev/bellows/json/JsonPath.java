package dev.bellows.json;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the paths that mean the same to every Spark, in JSON and in variants. */
public final class JsonPath {
  public sealed interface Step {}

  public record Key(String name) implements Step {}

  public record Index(int position) implements Step {}

  /** {@code [*]} */
  public record Wildcard() implements Step {}

  /** Spark's grammars skip white space before a name, and one of them gives a star a meaning. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\.(?![\\s*])(?<plain>[^.\\[]+)"
              + "|\\['(?![\\s*])(?<quoted>[^'?]+)']"
              + "|\\[(?<index>\\d{1,9})]"
              + "|\\[\\*]");

  private JsonPath() {}

  /**
   * The steps after the root.
   *
   * @throws UnsupportedPlanException for any other path, valid or not
   */
  public static List<Step> parse(String path) {
    if (!path.startsWith("$")) {
      throw unsupported(path);
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt()) {
        throw unsupported(path);
      }
      String name = step.group(path.charAt(at) == '.' ? "plain" : "quoted");
      String index = step.group("index");
      steps.add(
          name != null
              ? new Key(name)
              : index != null ? new Index(Integer.parseInt(index)) : new Wildcard());
    }
    return steps;
  }

  public static UnsupportedPlanException unsupported(String path) {
    return new UnsupportedPlanException("the path " + path);
  }
}
