package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;

import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A pattern of numbers and literals, with each number at its full width. Most texts are so, and
 * their fields are then at known places.
 */
final class FixedLayout {
  private static final String FIELDS = "yMdHmsS";
  private static final int ABSENT = -1;

  /** The text with a zero for each digit, and by how much each byte may exceed that. */
  private final byte[] least;

  private final byte[] spread;
  private final int[] starts;
  private final int fractionDigits;

  private FixedLayout(byte[] least, int[] starts, int fractionDigits) {
    this.least = least;
    this.starts = starts;
    this.fractionDigits = fractionDigits;
    spread = new byte[least.length];
    for (int i = 0; i < least.length; i++) {
      spread[i] = (byte) (least[i] == '0' ? 9 : 0);
    }
  }

  static Optional<FixedLayout> of(List<PatternPart> parts) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    int[] starts = new int[FIELDS.length()];
    Arrays.fill(starts, ABSENT);
    int fractionDigits = 0;
    for (PatternPart part : parts) {
      int field = FIELDS.indexOf(part.letter());
      if (part.letter() == PatternPart.LITERAL) {
        text.writeBytes(part.bytes());
      } else if (field < 0
          || starts[field] != ABSENT
          || !part.isNumber()
          || part.text().equals("yy")) {
        return Optional.empty();
      } else {
        starts[field] = text.size();
        boolean isFraction = part.letter() == 'S';
        fractionDigits += isFraction ? part.count() : 0;
        for (int i = 0; i < Math.max(part.count(), isFraction ? 1 : 2); i++) {
          text.write('0');
        }
      }
    }
    return Optional.of(new FixedLayout(text.toByteArray(), starts, fractionDigits));
  }

  /** The local time, or {@link Digits#DECLINED}. No literal may have a digit. */
  long parse(byte[] text, int from, int to) {
    if (to - from != least.length) {
      return DECLINED;
    }
    int outside = 0;
    for (int i = 0; i < least.length; i++) {
      int excess = text[from + i] - least[i];
      outside |= excess | (spread[i] - excess);
    }
    if (outside < 0) {
      return DECLINED;
    }
    int year =
        starts[0] == ABSENT
            ? 1970
            : 100 * pair(text, from + starts[0]) + pair(text, from + starts[0] + 2);
    long days = Days.of(year, field(1, 1, text, from), field(2, 1, text, from));
    long time =
        Days.at(days, field(3, 0, text, from), field(4, 0, text, from), field(5, 0, text, from));
    return time == DECLINED || fractionDigits == 0
        ? time
        : time + Digits.readMicros(text, from + starts[6], from + starts[6] + fractionDigits);
  }

  /** Tells where the text ends. */
  int print(LocalDate date, long microsOfDay, byte[] out, int at) {
    System.arraycopy(least, 0, out, at, least.length);
    if (starts[0] != ABSENT) {
      Digits.writePair(date.getYear() / 100, out, at + starts[0]);
      Digits.writePair(date.getYear() % 100, out, at + starts[0] + 2);
    }
    int seconds = (int) (microsOfDay / Days.SECOND);
    printField(1, date.getMonthValue(), out, at);
    printField(2, date.getDayOfMonth(), out, at);
    printField(3, seconds / 3600, out, at);
    printField(4, seconds / 60 % 60, out, at);
    printField(5, seconds % 60, out, at);
    if (fractionDigits > 0) {
      Digits.writeFraction(microsOfDay, fractionDigits, out, at + starts[6]);
    }
    return at + least.length;
  }

  private void printField(int field, int value, byte[] out, int at) {
    if (starts[field] != ABSENT) {
      Digits.writePair(value, out, at + starts[field]);
    }
  }

  private int field(int field, int otherwise, byte[] text, int from) {
    return starts[field] == ABSENT ? otherwise : pair(text, from + starts[field]);
  }

  private static int pair(byte[] text, int at) {
    return 10 * (text[at] - '0') + text[at + 1] - '0';
  }
}
