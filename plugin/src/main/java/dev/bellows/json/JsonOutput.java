package dev.bellows.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bellows.pages.json.JsonInput;
import dev.bellows.pages.json.JsonNumber;
import dev.bellows.values.NumberParser;
import dev.bellows.values.NumberPrinter;
import java.util.Arrays;

/** A growing buffer, to which it writes JSON as Jackson's generators do. */
final class JsonOutput {
  private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(US_ASCII);
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";
  private static final int LONGEST_ESCAPE = 6;

  /** The first byte of a character that Java holds as a surrogate pair is at least this. */
  private static final int SUPPLEMENTARY = 0xF0;

  private byte[] bytes = new byte[256];
  private int size;
  private byte[] unescaped = {};

  /** They move when the buffer grows. */
  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Drops bytes, or takes those that were written after {@link #reserve}. */
  void setSize(int newSize) {
    size = newSize;
  }

  byte[] reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
    }
    return bytes;
  }

  void add(char ascii) {
    reserve(1)[size++] = (byte) ascii;
  }

  void add(String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      add(ascii.charAt(i));
    }
  }

  void add(byte[] source, int from, int to) {
    System.arraycopy(source, from, reserve(to - from), size, to - from);
    size += to - from;
  }

  void addDouble(double value) {
    size = NumberPrinter.printDouble(value, reserve(NumberPrinter.MAX_BYTES), size);
  }

  /** The value of the input's last string. */
  void addText(JsonInput json) {
    size = json.copyText(reserve(json.textLength()), size);
  }

  void addQuoted(byte[] text, int from, int to) {
    add('"');
    int start = from;
    for (int at = from; at < to; at++) {
      int next = text[at] & 0xFF;
      if (next < ' ' || next == '"' || next == '\\') {
        add(text, start, at);
        addEscape(next);
        start = at + 1;
      }
    }
    add(text, start, to);
    add('"');
  }

  /**
   * Reads the value that comes next, and writes it anew as {@code copyCurrentStructure} does:
   * without white space, with the fewest escapes, and with fractions as doubles.
   */
  void reprint(JsonInput json) {
    switch (json.peek()) {
      case '"' -> {
        json.readString();
        reprintString(json);
      }
      case '{' -> {
        char before = '{';
        for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
          add(before);
          before = ',';
          json.readName();
          reprintString(json);
          add(':');
          reprint(json);
        }
        add(before == ',' ? "}" : "{}");
      }
      case '[' -> {
        char before = '[';
        for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
          add(before);
          before = ',';
          reprint(json);
        }
        add(before == ',' ? "]" : "[]");
      }
      case 't', 'f', 'n' -> {
        int start = json.position();
        json.skipValue();
        add(json.bytes(), start, json.position());
      }
      default -> reprintNumber(json.readNumber(), json.bytes());
    }
  }

  private void reprintString(JsonInput json) {
    int start = size;
    if (json.hasEscapes()) {
      if (unescaped.length < json.textLength()) {
        unescaped = new byte[Math.max(json.textLength(), 2 * unescaped.length)];
      }
      addQuoted(unescaped, 0, json.copyText(unescaped, 0));
    } else {
      add(json.bytes(), json.textStart() - 1, json.textEnd() + 1);
    }
    // Whether a surrogate pair is escaped depends on the generator and on its version.
    for (int at = start; at < size; at++) {
      JsonInput.require((bytes[at] & 0xFF) < SUPPLEMENTARY);
    }
  }

  private void reprintNumber(JsonNumber number, byte[] record) {
    if (number.isInteger()) {
      JsonInput.require(!isMinusZero(number));
      add(record, number.start(), number.end());
    } else {
      double value = NumberParser.parseDouble(record, number.start(), number.end());
      JsonInput.require(Double.isFinite(value));
      addDouble(value);
    }
  }

  /** Whether this integer keeps its sign depends on Jackson's version. */
  static boolean isMinusZero(JsonNumber number) {
    return number.isNegative() && number.isInteger() && number.isCompact() && number.digits() == 0;
  }

  private void addEscape(int character) {
    reserve(LONGEST_ESCAPE);
    add('\\');
    int known = character == '"' ? 0 : ESCAPED.indexOf(character);
    if (known >= 0) {
      add(ESCAPES.charAt(known));
    } else {
      add("u00");
      bytes[size++] = HEX_DIGITS[character >> 4];
      bytes[size++] = HEX_DIGITS[character & 0xF];
    }
  }
}
