package dev.bellows.pages.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/**
 * A cursor over strict JSON in UTF-8. It throws {@link Unusual} at anything else, valid or not, so
 * that Jackson alone says what is JSON and why not. It serves one record after another.
 */
public final class JsonInput {
  /** The record must be read by Jackson. */
  public static final class Unusual extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean isSyntax;

    Unusual(boolean isSyntax) {
      super(null, null, false, false);
      this.isSyntax = isSyntax;
    }

    /**
     * Whether the record ends early, or breaks the grammar outside of its strings. Otherwise it may
     * only be past a limit, or have a string that Jackson forgives.
     */
    public boolean isSyntax() {
      return isSyntax;
    }
  }

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  /** Far within Jackson's limit. */
  private static final int LONGEST_NAME = 1000;

  private final int maxDepth;
  private final JsonNumber number = new JsonNumber();
  private byte[] bytes = {};
  private int at;
  private int limit;
  private int depthLeft;
  private boolean hasOddName;

  // Of the last string, without its quotes.
  private int textStart;
  private int textEnd;
  private boolean hasEscapes;
  private boolean hasWideCharacters;

  public JsonInput(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** Starts on the bytes from one index up to another. */
  public void reset(byte[] record, int from, int to) {
    bytes = record;
    at = from;
    limit = to;
    depthLeft = maxDepth;
    hasOddName = false;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** The index after the last token, or that of the next one after {@link #peek}. */
  public int position() {
    return at;
  }

  /** The first byte of the next token. */
  public int peek() {
    if (at < limit && bytes[at] > ' ') {
      return bytes[at];
    }
    requireSyntax(!isAtEnd());
    return bytes[at];
  }

  /** Skips white space. */
  public boolean isAtEnd() {
    for (int next = byteAt(at); next == ' ' || next == '\n' || next == '\r' || next == '\t'; ) {
      next = byteAt(++at);
    }
    return at >= limit;
  }

  /** Enters the object or array that comes next, and leaves it again if it is empty. */
  public boolean hasFirst(char close) {
    at++;
    require(--depthLeft >= 0);
    return !leaves(close);
  }

  /** After a member or an item. */
  public boolean hasNext(char close) {
    if (peek() == ',') {
      at++;
      return true;
    }
    requireSyntax(leaves(close));
    return false;
  }

  /** Reads a member's name, as the last string, and its colon. */
  public void readName() {
    requireSyntax(peek() == '"');
    readString();
    require(textLength() <= LONGEST_NAME);
    if (hasEscapes) {
      hasOddName |= JsonEscapes.hasZeroOrSurrogate(bytes, textStart, textEnd);
    }
    requireSyntax(peek() == ':');
    at++;
  }

  /**
   * Whether a name so far had an escape of zero or of a surrogate, on which the versions of
   * Jackson's parser of bytes disagree.
   */
  public boolean hasOddName() {
    return hasOddName;
  }

  /** Reads the {@code true} or {@code false} that comes next. */
  public boolean readBoolean() {
    boolean isTrue = peek() == 't';
    readWord(isTrue ? "true" : "false");
    return isTrue;
  }

  public void readNull() {
    readWord("null");
  }

  /** After {@link #peek}. The next number takes the place of this one. */
  public JsonNumber readNumber() {
    at = number.read(bytes, at, limit);
    return number;
  }

  /** Reads the string that comes next, eight bytes at a time. */
  public void readString() {
    textStart = at + 1;
    hasEscapes = false;
    hasWideCharacters = false;
    int end = textStart;
    while (true) {
      long word = wordAt(end);
      // The lowest flag is that of the first quote, backslash, control or byte beyond ASCII.
      long flags =
          (word
                  | (word - ' ' * ONES)
                  | ((word ^ '"' * ONES) - ONES)
                  | ((word ^ '\\' * ONES) - ONES))
              & HIGH_BITS;
      if (flags == 0 && end < limit) {
        end += Long.BYTES;
        continue;
      }
      end += Long.numberOfTrailingZeros(flags) >>> 3;
      requireSyntax(end < limit);
      if (bytes[end] == '"') {
        break;
      }
      end = bytes[end] == '\\' ? afterEscape(end) : afterWideCharacters(end);
    }
    textEnd = end;
    at = end + 1;
  }

  /** Checks the value that comes next, and passes it. */
  public void skipValue() {
    switch (peek()) {
      case '"' -> readString();
      case '{' -> {
        for (boolean more = hasFirst('}'); more; more = hasNext('}')) {
          readName();
          skipValue();
        }
      }
      case '[' -> {
        for (boolean more = hasFirst(']'); more; more = hasNext(']')) {
          skipValue();
        }
      }
      case 't', 'f' -> readBoolean();
      case 'n' -> readNull();
      default -> readNumber();
    }
  }

  public boolean hasEscapes() {
    return hasEscapes;
  }

  /** Whether the last string's spelling goes beyond ASCII. */
  public boolean hasWideCharacters() {
    return hasWideCharacters;
  }

  /** Where the last string is spelled. */
  public int textStart() {
    return textStart;
  }

  public int textEnd() {
    return textEnd;
  }

  public int textLength() {
    return textEnd - textStart;
  }

  /** Eight bytes of the last string's spelling, with zeros past its end. */
  long textWord(int offset) {
    int length = textLength() - offset;
    long word = wordAt(textStart + offset);
    return length >= Long.BYTES ? word : word & ~(-1L << (Byte.SIZE * length));
  }

  /** The value of the last string. */
  public String text() {
    String spelled = new String(bytes, textStart, textLength(), UTF_8);
    return hasEscapes ? JsonEscapes.resolve(spelled) : spelled;
  }

  /**
   * Writes the value of the last string in UTF-8, which takes at most {@link #textLength} bytes,
   * and tells where it ends. Half of a surrogate pair is unusual.
   */
  public int copyText(byte[] out, int start) {
    if (hasEscapes) {
      return JsonEscapes.resolve(bytes, textStart, textEnd, out, start);
    }
    System.arraycopy(bytes, textStart, out, start, textLength());
    return start + textLength();
  }

  public static void require(boolean isUsual) {
    if (!isUsual) {
      throw new Unusual(false);
    }
  }

  static void requireSyntax(boolean isGrammatical) {
    if (!isGrammatical) {
      throw new Unusual(true);
    }
  }

  private void readWord(String word) {
    for (int i = 0; i < word.length(); i++) {
      requireSyntax(byteAt(at + i) == word.charAt(i));
    }
    at += word.length();
  }

  private boolean leaves(char close) {
    if (peek() != close) {
      return false;
    }
    at++;
    depthLeft++;
    return true;
  }

  private int afterEscape(int slash) {
    hasEscapes = true;
    int kind = byteAt(slash + 1);
    if (kind != 'u') {
      require(JsonEscapes.isShort(kind));
      return slash + 2;
    }
    for (int i = slash + 2; i < slash + 6; i++) {
      require(HexFormat.isHexDigit(byteAt(i)));
    }
    return slash + 6;
  }

  /** Takes only the shortest form of a character, and no surrogate. */
  private int afterWideCharacters(int start) {
    hasWideCharacters = true;
    int end = start;
    do {
      int first = byteAt(end);
      int second = byteAt(end + 1);
      require(
          first >= 0xC2
              && first <= 0xF4
              && second >= (first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80)
              && second <= (first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF));
      int length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
      for (int i = 2; i < length; i++) {
        require((byteAt(end + i) & 0xC0) == 0x80);
      }
      end += length;
    } while (byteAt(end) >= 0x80);
    return end;
  }

  /** Past the end it is 0, which JSON allows nowhere. */
  private int byteAt(int index) {
    return index < limit ? bytes[index] & 0xFF : 0;
  }

  /** It may hold bytes from past the record's end. */
  private long wordAt(int index) {
    if (index + Long.BYTES <= bytes.length) {
      return (long) WORDS.get(bytes, index);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= index; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }
}
