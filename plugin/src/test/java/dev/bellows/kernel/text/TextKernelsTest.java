package dev.bellows.kernel.text;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import dev.bellows.LocalSpark;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels of text, regular expressions and encodings against Spark's code, on random input. */
class TextKernelsTest {
  private static final int ROWS = Integer.getInteger("rows", 4000);
  private static final List<String> CHARACTERS = split("a|a|b| |,|A|1|\0|é|ß|İ|ǆ|Σ|日|😀");
  private static final List<String> URL_PIECES =
      split("/|/|a|q|q=|=|&|?|?q=|&q=|#|.|-|1|:|@|%20|%2|[|]|_|é|\u00A0|\u0085|😀| |\\|+|~|\0");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          substring(s, i, j); 1
          substring_index(s, t, i); 0.9
          trim(s); 1
          trim(BOTH t FROM s); 1
          trim(LEADING t FROM s); 1
          trim(TRAILING t FROM s); 1
          instr(s, t); 0.6
          locate(t, s, i); 0.6
          ascii(s); 1
          replace(s, t, u); 1
          lpad(s, i % 50, t); 0.4
          rpad(s, i % 50, u); 0.4
          repeat(t, i % 50); 1
          reverse(s); 1
          concat_ws(t, s, array(u, t), u); 1
          upper(s); 0.8
          lower(s); 0.8
          initcap(s); 0.8
          translate(s, 'aaé😀 ,', 'éb\\0x'); 1
          split(s, ', ?'); 1
          split(s, 'a*', 3); 0.8
          split(s, '(?=a)'); 0.8
          split(s, ' ', 2)[1]; 0.5
          try_element_at(split(s, ','), -1); 1
          split_part(s, 'aa', 2); 1
          split_part(s, 'a', -3); 1
          regexp_replace(s, '(a+)(b)?', '<$2\\\\$$10>'); 1
          regexp_replace(s, 'b*', '-'); 0.8
          regexp_extract(s, '(b)|(a.)', 2); 1
          regexp_extract_all(s, '(b)|(a.)', 2); 1
          regexp_instr(s, 'b.'); 0.9
          s RLIKE '^a.*[b ]$'; 1
          base64(repeat(s, 3)); 1
          unbase64(base64(repeat(s, 3))); 1
          unbase64(translate(s, ' ,1', '=\\n')); 0.02
          to_binary(translate(s, ' ,1', '=\\n'), 'base64'); 0.02
          hex(s); 1
          hex(shiftleft(bigint(i), j)); 1
          unhex(hex(s) || t); 0.2
          crc32(s); 1
          sha2(s, 224); 1
          hash(s, i, array(t, u), CAST(i * 128 ^ j AS DECIMAL(30, 0)) * j); 1
          xxhash64(s, t, struct(u, j), CAST(i AS DECIMAL(30, 8)) * j); 1
          """)
  void giveSparksValues(String call, double share) {
    assertThatKernel(call, "s STRING, t STRING, u STRING, i INT, j INT")
        .with("spark.sql.ansi.enabled", false)
        .over(
            ROWS,
            random ->
                new Object[] {
                  text(random, 40), text(random, 4), text(random, 4), number(random), number(random)
                })
        .takesAtLeast(share);
  }

  @ParameterizedTest
  @ValueSource(strings = {"upper(s)", "lower(s)", "initcap(s)"})
  void changeTheCaseOfEveryLetterInAnyCompany(String call) {
    int[] letters =
        IntStream.range(0, 0x20000)
            .filter(c -> Character.isLowerCase(c) || Character.isUpperCase(c) || c < 0x400)
            .toArray();
    for (boolean usesIcu : LocalSpark.isSpark3() ? List.of(false) : List.of(false, true)) {
      assertThatKernel(call, "s STRING")
          .with("spark.sql.icu.caseMappings.enabled", usesIcu)
          .over(
              3 * ROWS,
              random -> {
                int[] word = random.ints(4, 0, letters.length).map(i -> letters[i]).toArray();
                word[random.nextInt(4)] = " aI\u0307".charAt(random.nextInt(4));
                return new Object[] {new String(word, 0, word.length)};
              })
          .takesAtLeast(0.99);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"HOST", "PATH", "QUERY", "QUERY', 'q", "REF", "PROTOCOL", "FILE", "AUTHORITY"})
  void parseUrls(String part) {
    List<String> starts =
        split(
            "http://a.example|h+1://a|http://1a.b-c:80|http://a.example/|http://a.example?|http://|http:|");
    assertThatKernel("parse_url(s, '" + part + "')", "s STRING")
        .over(
            ROWS,
            random ->
                new Object[] {
                  starts.get(random.nextInt(starts.size())) + joined(URL_PIECES, random, 7)
                })
        .takesAtLeast(0.15);
  }

  private static String text(Random random, int bound) {
    List<String> alphabet = random.nextInt(4) == 0 ? CHARACTERS : CHARACTERS.subList(0, 7);
    return random.nextInt(30) == 0 ? null : joined(alphabet, random, bound);
  }

  private static Integer number(Random random) {
    return switch (random.nextInt(40)) {
      case 0 -> null;
      case 1 -> Integer.MAX_VALUE;
      case 2 -> Integer.MIN_VALUE;
      default -> random.nextInt(-40, 41) / (1 + random.nextInt(8));
    };
  }

  private static String joined(List<String> pieces, Random random, int bound) {
    return Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
        .limit(random.nextInt(bound))
        .collect(Collectors.joining());
  }

  private static List<String> split(String pieces) {
    return List.of(pieces.split("\\|", -1));
  }
}
