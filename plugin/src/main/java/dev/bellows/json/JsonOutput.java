package dev.bellows.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bellows.kernel.Bytes;
import dev.bellows.pages.json.JsonInput;
import dev.bellows.pages.json.JsonNumber;
import dev.bellows.values.NumberParser;
import dev.bellows.values.NumberPrinter;
import org.apache.spark.unsafe.Platform;

/** A growing buffer, to which it writes JSON as Jackson's generators do. */
public final class JsonOutput {
  private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(US_ASCII);
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";
  private static final long ONES = 0x0101010101010101L;

  /** The least first byte of a character of four. */
  private static final int SUPPLEMENTARY = 0xF0;

  private final Bytes buffer = new Bytes();
  private final Bytes unescaped = new Bytes();

  /** They move when the buffer grows. */
  public byte[] bytes() {
    return buffer.array();
  }

  public int size() {
    return buffer.length();
  }

  /** Drops the bytes after the first so many. */
  public void truncate(int kept) {
    buffer.truncate(kept);
  }

  /** Adds room for a printer, and tells where it starts. What is not used must be truncated. */
  public int extend(int count) {
    return buffer.extend(count);
  }

  public void add(char ascii) {
    buffer.append((byte) ascii);
  }

  public void add(String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      add(ascii.charAt(i));
    }
  }

  public void add(byte[] source, int from, int to) {
    buffer.append(source, from, to - from);
  }

  public void addDouble(double value) {
    int at = extend(NumberPrinter.MAX_BYTES);
    truncate(NumberPrinter.printDouble(value, bytes(), at));
  }

  /** The value of the input's last string. */
  public void addText(JsonInput json) {
    appendText(json, buffer);
  }

  public static void appendText(JsonInput json, Bytes target) {
    int at = target.extend(json.textLength());
    target.truncate(json.copyText(target.array(), at));
  }

  public void addQuoted(Bytes text) {
    add('"');
    int start = 0;
    for (int at = nextToEscape(text, 0); at < text.length(); at = nextToEscape(text, start)) {
      add(text.array(), start, at);
      addEscape(text.array()[at]);
      start = at + 1;
    }
    add(text.array(), start, text.length());
    add('"');
  }

  /** Of text outside the heap. Most has nothing to escape, and is copied only once. */
  public void addQuoted(long address, int length) {
    int start = size();
    add('"');
    buffer.append(address, length);
    if (nextToEscape(buffer, start + 1) >= size()) {
      add('"');
    } else {
      truncate(start);
      unescaped.clear();
      unescaped.append(address, length);
      addQuoted(unescaped);
    }
  }

  /** As {@link #reprint}, but a string gives its bare value. */
  public void addValue(JsonInput json) {
    if (json.peek() == '"') {
      json.readString();
      addText(json);
    } else {
      reprint(json);
    }
  }

  /**
   * Reads the value that comes next, and writes it anew as {@code copyCurrentStructure} does:
   * without white space, with the fewest escapes, and with fractions as doubles.
   */
  public void reprint(JsonInput json) {
    switch (json.peek()) {
      case '"' -> {
        json.readString();
        reprintString(json);
      }
      case '{' -> {
        add('{');
        for (boolean more = json.hasFirst('}'); more; more = separate(json.hasNext('}'))) {
          json.readName();
          reprintString(json);
          add(':');
          reprint(json);
        }
        add('}');
      }
      case '[' -> {
        add('[');
        for (boolean more = json.hasFirst(']'); more; more = separate(json.hasNext(']'))) {
          reprint(json);
        }
        add(']');
      }
      case 't', 'f', 'n' -> {
        int start = json.position();
        json.skipValue();
        add(json.bytes(), start, json.position());
      }
      default -> reprintNumber(json.readNumber(), json.bytes());
    }
  }

  private boolean separate(boolean hasNext) {
    if (hasNext) {
      add(',');
    }
    return hasNext;
  }

  private void reprintString(JsonInput json) {
    int start = size();
    if (json.hasEscapes()) {
      unescaped.clear();
      appendText(json, unescaped);
      addQuoted(unescaped);
    } else {
      add(json.bytes(), json.textStart() - 1, json.textEnd() + 1);
    }
    if (json.hasEscapes() || json.hasWideCharacters()) {
      // Whether a surrogate pair is escaped depends on the generator and on its version.
      JsonInput.require(!hasSupplementary(bytes(), start, size()));
    }
  }

  /** Whether UTF-8 has a character that Java holds as a surrogate pair. */
  public static boolean hasSupplementary(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if ((text[at] & 0xFF) >= SUPPLEMENTARY) {
        return true;
      }
    }
    return false;
  }

  /** Past the text's end if there is none. It looks at eight bytes at a time. */
  private static int nextToEscape(Bytes text, int from) {
    int at = from;
    for (; at < text.length(); at += Long.BYTES) {
      long word = Platform.getLong(text.array(), Platform.BYTE_ARRAY_OFFSET + (long) at);
      // The lowest flag is that of the first control, quote or backslash.
      long flags =
          ((word - ' ' * ONES) | ((word ^ '"' * ONES) - ONES) | ((word ^ '\\' * ONES) - ONES))
              & ~word
              & ONES << 7;
      if (flags != 0) {
        return at + (Long.numberOfTrailingZeros(flags) >>> 3);
      }
    }
    return at;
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
    add('\\');
    int known = character == '"' ? 0 : ESCAPED.indexOf(character);
    if (known >= 0) {
      add(ESCAPES.charAt(known));
    } else {
      add("u00");
      buffer.append(HEX_DIGITS[character >> 4]);
      buffer.append(HEX_DIGITS[character & 0xF]);
    }
  }
}
