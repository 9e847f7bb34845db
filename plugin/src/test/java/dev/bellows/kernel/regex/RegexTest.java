package dev.bellows.kernel.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the matcher to {@code java.util.regex}, over random patterns and texts. */
class RegexTest {
  private static final int PATTERNS = Integer.getInteger("patterns", 4000);
  private static final int TEXTS = 64;

  private static final List<String> CHARACTERS =
      List.of("a|a|a|b|b|A|1|_| |-|\n|\r|é|É|\u0085|\u2028|日|😀".split("\\|", -1));
  private static final List<String> ATOMS =
      List.of(
          """
          a a a b b ab A 1 - é 😀 . . \\. \\d \\w \\W \\s \\S \\n \\x61 \\u00e9 \\pL \\P{Lu} \\p{Alpha} \
          [ab] [^a] [a-z1] [^\\w-] [é-😀] [\\]a] [^é] ] } ^ $ \\b \\B \\A \\z \\Z (?i) (?s) (?-i)"""
              .split(" ", -1));
  private static final List<String> OPENINGS =
      List.of("(", "(", "(", "(", "(?:", "(?:", "(?i:", "(?=", "(?!", "(?<=", "(?<!");
  private static final List<String> COUNTS =
      List.of("*", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}", "{0,1}", "{1}");

  @Test
  void findsWhatJavaFinds() {
    Random random = new Random(Long.getLong("seed", 1));
    long compared = 0;
    for (int i = 0; i < PATTERNS; i++) {
      List<String> texts = Stream.generate(() -> text(random)).limit(TEXTS).toList();
      String pattern = pattern(random, 3);
      try {
        int group = random.nextInt(Regex.groupCount(pattern) + 1);
        compared += compare(Regex.of(pattern, Set.of(group)), pattern, group, texts);
      } catch (UnsupportedPlanException e) {
        // It is left to Spark.
      }
    }
    assertThat(compared).isGreaterThan(PATTERNS * (long) TEXTS / 3);
  }

  @Test
  void leavesDeepOrEndlessBacktrackingToJava() {
    List<String> texts = List.of("a".repeat(40), "ab".repeat(500));
    assertThat(compare(Regex.of("(a|aa|b)+c", Set.of()), "(a|aa|b)+c", 0, texts)).isZero();
  }

  @Test
  @Timeout(value = 5, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void triesNoStartThatLeavesTooFewCharacters() {
    List<String> texts =
        Stream.of("a", "é")
            .flatMap(letter -> Stream.of(letter.repeat(99_999), letter.repeat(199_999)))
            .toList();
    assertThat(compare(Regex.of(".{100000}", Set.of()), ".{100000}", 0, texts)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a)\\1", "(?m)^a", "(a*)*", "(a)+", "[a[b]]", "(?>a)(b)", "(", "a"})
  void namesWhatItRefuses(String pattern) {
    assertThatThrownBy(() -> Regex.of(pattern, Set.of(1)))
        .hasMessageStartingWith("a regular expression with ");
  }

  /** Tells how many texts it took. */
  private static int compare(Regex regex, String pattern, int group, List<String> texts) {
    Pattern oracle = Pattern.compile(pattern);
    int taken = 0;
    CallbackVector vector = CallbackVector.allocate(ValueType.Simple.STRING, texts.size());
    for (int row = 0; row < texts.size(); row++) {
      String text = texts.get(row);
      byte[] bytes = text.getBytes(UTF_8);
      vector.setBytes(row, bytes, 0, bytes.length);
      if (!regex.reset(vector, row)) {
        continue;
      }
      List<Object> found = new ArrayList<>();
      while (regex.find()) {
        found.add(new String(bytes, 0, regex.start(0), UTF_8).length());
        found.add(new String(bytes, 0, regex.end(0), UTF_8).length());
        found.add(
            new String(bytes, regex.start(group), regex.end(group) - regex.start(group), UTF_8));
      }
      if (!regex.gaveUp()) {
        List<Object> expected = new ArrayList<>();
        for (Matcher match = oracle.matcher(text); match.find(); ) {
          expected.addAll(
              List.of(match.start(), match.end(), Objects.toString(match.group(group), "")));
        }
        if (!found.equals(expected)) {
          assertThat(found)
              .as("group %d of /%s/ in '%s'", group, pattern, text)
              .isEqualTo(expected);
        }
        taken++;
      }
    }
    return taken;
  }

  private static String pattern(Random random, int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int terms = 1 + random.nextInt(depth + 1); terms > 0; terms--) {
      pattern.append(
          depth > 0 && random.nextInt(4) == 0
              ? pick(OPENINGS, random) + pattern(random, depth - 1) + ")"
              : pick(ATOMS, random));
      if (random.nextInt(3) == 0) {
        pattern.append(pick(COUNTS, random)).append(pick(List.of("", "", "", "?", "+"), random));
      }
      pattern.append(random.nextInt(7) == 0 ? "|" : "");
    }
    return pattern.toString();
  }

  private static String text(Random random) {
    List<String> alphabet = CHARACTERS.subList(0, 5 + random.nextInt(CHARACTERS.size() - 4));
    return Stream.generate(() -> pick(alphabet, random))
        .limit(random.nextInt(10))
        .collect(Collectors.joining());
  }

  private static String pick(List<String> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
