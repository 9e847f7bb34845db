package dev.bellows.pages.json;

import java.util.HexFormat;

/** Resolves the escapes of a string that {@link JsonInput} has checked. */
final class JsonEscapes {
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private JsonEscapes() {}

  /** Whether a backslash and this letter are an escape. */
  static boolean isShort(int kind) {
    return kind == '"' || ESCAPES.indexOf(kind) >= 0;
  }

  static String resolve(String spelled) {
    StringBuilder text = new StringBuilder(spelled.length());
    int from = 0;
    for (int slash = spelled.indexOf('\\'); slash >= 0; slash = spelled.indexOf('\\', from)) {
      char kind = spelled.charAt(slash + 1);
      text.append(spelled, from, slash);
      from = slash + lengthOf(kind);
      text.append(
          kind == 'u' ? (char) HexFormat.fromHexDigits(spelled, slash + 2, from) : escapedBy(kind));
    }
    return text.append(spelled, from, spelled.length()).toString();
  }

  /** Writes UTF-8, which has no half of a surrogate pair, and tells where it ends. */
  static int resolve(byte[] spelled, int from, int to, byte[] out, int start) {
    int end = start;
    for (int at = from; at < to; ) {
      if (spelled[at] != '\\') {
        out[end++] = spelled[at++];
        continue;
      }
      char first = escapedAt(spelled, at);
      at += lengthOf(spelled[at + 1]);
      int character = first;
      if (Character.isSurrogate(first)) {
        JsonInput.require(
            spelled[at] == '\\' && Character.isSurrogatePair(first, escapedAt(spelled, at)));
        character = Character.toCodePoint(first, escapedAt(spelled, at));
        at += lengthOf('u');
      }
      end = encode(character, out, end);
    }
    return end;
  }

  static boolean hasZeroOrSurrogate(byte[] spelled, int from, int to) {
    for (int at = from; at < to; at += spelled[at] == '\\' ? lengthOf(spelled[at + 1]) : 1) {
      if (spelled[at] == '\\'
          && (escapedAt(spelled, at) == 0 || Character.isSurrogate(escapedAt(spelled, at)))) {
        return true;
      }
    }
    return false;
  }

  private static int lengthOf(int kind) {
    return kind == 'u' ? 6 : 2;
  }

  private static char escapedAt(byte[] spelled, int slash) {
    if (spelled[slash + 1] != 'u') {
      return escapedBy(spelled[slash + 1]);
    }
    int unit = 0;
    for (int i = slash + 2; i < slash + 6; i++) {
      unit = unit << 4 | HexFormat.fromHexDigit(spelled[i]);
    }
    return (char) unit;
  }

  private static char escapedBy(int kind) {
    return kind == '"' ? '"' : ESCAPED.charAt(ESCAPES.indexOf(kind));
  }

  private static int encode(int character, byte[] out, int start) {
    if (character < 0x80) {
      out[start] = (byte) character;
      return start + 1;
    }
    int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    out[start] = (byte) (0xFF80 >> following | character >> (6 * following));
    for (int i = 1; i <= following; i++) {
      out[start + i] = (byte) (0x80 | (character >> (6 * (following - i)) & 0x3F));
    }
    return start + 1 + following;
  }
}
