package dev.bellows.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.junit.jupiter.api.Test;

class NumbersTest {
  private static final int CASES = Integer.getInteger("bellows.cases", 50_000);

  private final Samples samples = new Samples();
  private final byte[] out = new byte[1 + NumberPrinter.MAX_BYTES];

  @Test
  void parsesIntegersAsJavaDoes() {
    for (int i = 0; i < CASES; i++) {
      String text = samples.damaged(Long.toString(samples.integer()));
      byte[] bytes = Samples.padded(text);
      long value = NumberParser.parseLong(bytes, 1, bytes.length - 1);
      if (value != Digits.DECLINED || text.matches("[+-]?[0-9]{1,18}")) {
        assertEquals(Long.parseLong(text), value, text);
      }
    }
  }

  @Test
  void parsesDoublesAndFloatsAsJavaDoes() {
    int taken = 0;
    for (int i = 0; i < CASES; i++) {
      String text = samples.damaged(i % 2 == 0 ? samples.number() : "" + samples.real());
      byte[] bytes = Samples.padded(text);
      double value = NumberParser.parseDouble(bytes, 1, bytes.length - 1);
      if (!Double.isNaN(value)) {
        taken++;
        assertEquals(Double.parseDouble(text), value, text);
        assertEquals(
            Float.parseFloat(text), NumberParser.parseFloat(bytes, 1, bytes.length - 1), text);
      }
    }
    assertThat(taken).isGreaterThan(CASES * 2 / 3);
  }

  @Test
  void parsesDecimalsAsBigDecimalDoes() {
    int taken = 0;
    for (int i = 0; i < CASES; i++) {
      int precision = 1 + samples.below(38);
      int scale = samples.below(precision + 1);
      DecimalParser parser = new DecimalParser(precision, scale);
      String text = samples.damaged(samples.number());
      byte[] bytes = Samples.padded(text);
      if (parser.parse(bytes, 1, bytes.length - 1)) {
        taken++;
        BigDecimal expected = new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP);
        BigInteger unscaled = expected.unscaledValue();
        assertEquals(unscaled.longValue(), parser.lower(), text);
        assertEquals(unscaled.shiftRight(Long.SIZE).longValue(), parser.upper(), text);
        assertThat(expected.precision()).isLessThanOrEqualTo(precision);
      }
    }
    assertThat(taken).isGreaterThan(CASES / 4);
  }

  @Test
  void parsesBooleans() {
    byte[] text = "tRUEFalse".getBytes(UTF_8);
    assertEquals(1, NumberParser.parseBoolean(text, 0, 4));
    assertEquals(0, NumberParser.parseBoolean(text, 4, 9));
    assertEquals(Digits.DECLINED, NumberParser.parseBoolean(text, 0, 5));
    assertEquals(Digits.DECLINED, NumberParser.parseBoolean(text, 4, 8));
  }

  @Test
  void printsAsJavaDoes() {
    for (int i = 0; i < CASES; i++) {
      long integer = samples.integer();
      int scale = samples.below(39);
      double real = samples.real();
      assertEquals(Long.toString(integer), printed(NumberPrinter.printDecimal(integer, 0, out, 1)));
      assertEquals(
          BigDecimal.valueOf(integer, scale).toPlainString(),
          printed(NumberPrinter.printDecimal(integer, scale, out, 1)));
      assertEquals(Double.toString(real), printed(NumberPrinter.printDouble(real, out, 1)));
    }
  }

  private String printed(int end) {
    return new String(out, 1, end - 1, UTF_8);
  }
}
