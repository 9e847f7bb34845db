package dev.bellows.kernel.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * {@code parse_url} of {@code scheme://host:port/path?query#fragment}, where {@link java.net.URI}
 * is sure to accept it. It declines user names, IPv6, relative and malformed addresses.
 */
public final class UrlPart implements Kernel {
  private enum Part {
    PROTOCOL,
    HOST,
    AUTHORITY,
    PATH,
    QUERY,
    FILE,
    REF
  }

  private static final boolean[] LETTERS = bytesOf("[a-zA-Z]");
  private static final boolean[] DIGITS = bytesOf("[0-9]");
  private static final boolean[] SCHEME = bytesOf("[a-zA-Z0-9+.-]");
  private static final boolean[] LABEL = bytesOf("[a-zA-Z0-9-]");
  private static final boolean[] PATH = bytesOf("[\\w.!~*'():@&=+$,;/-]");
  private static final boolean[] QUERY = bytesOf("[\\w.!~*'():@&=+$,;/?\\[\\]-]");

  private final Part part;

  /** With its equals sign. It is empty if the whole part is wanted. */
  private final byte[] key;

  private final Bytes buffer = new Bytes();
  private byte[] url = {};

  /** The arguments are those of {@code parse_url}. */
  public UrlPart(List<Expression> arguments) {
    String name = Constants.text(arguments.get(1), "a part of a URL that is not a constant");
    part =
        Stream.of(Part.values())
            .filter(known -> known.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new UnsupportedPlanException("that part of a URL"));
    String reason = "a URL's key, except a plain and constant one of its query";
    key =
        (arguments.size() > 2 ? Constants.text(arguments.get(2), reason) + "=" : "")
            .getBytes(UTF_8);
    // Spark takes the key for a regular expression.
    if (key.length > 0 && (part != Part.QUERY || !new String(key, UTF_8).matches("[\\w-]+="))) {
      throw new UnsupportedPlanException(reason);
    }
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    url = buffer.load(arguments[0], row);
    int length = buffer.length();
    url[length] = 0;
    int schemeEnd = skip(SCHEME, 0);
    if (!LETTERS[url[0] & 0xFF]
        || url[schemeEnd] != ':'
        || url[schemeEnd + 1] != '/'
        || url[schemeEnd + 2] != '/') {
      return false;
    }
    int host = schemeEnd + 3;
    int hostEnd = skipHost(host);
    if (hostEnd < 0) {
      return false;
    }
    int path = url[hostEnd] == ':' ? skip(DIGITS, hostEnd + 1) : hostEnd;
    int pathEnd = url[path] == '/' ? skipEscaped(PATH, path) : path;
    int queryEnd = url[pathEnd] == '?' ? skipEscaped(QUERY, pathEnd + 1) : pathEnd;
    int end = url[queryEnd] == '#' ? skipEscaped(QUERY, queryEnd + 1) : queryEnd;
    if (end != length || path == hostEnd + 1 || path > hostEnd + 6) {
      return false;
    }
    switch (part) {
      case PROTOCOL -> set(0, schemeEnd, result, row);
      case HOST -> set(host, hostEnd, result, row);
      case AUTHORITY -> set(host, path, result, row);
      case PATH -> set(path, pathEnd, result, row);
      case FILE -> set(path, queryEnd, result, row);
      case REF -> set(queryEnd + 1, end, result, row);
      case QUERY -> setQuery(pathEnd + 1, queryEnd, result, row);
    }
    return true;
  }

  private void setQuery(int from, int to, CallbackVector result, int row) {
    int start = from;
    int end = to;
    for (; key.length > 0 && start <= to; start = end + 1) {
      for (end = start; end < to && url[end] != '&'; ) {
        end++;
      }
      if (Arrays.equals(url, start, Math.min(end, start + key.length), key, 0, key.length)) {
        break;
      }
    }
    set(start + key.length, end, result, row);
  }

  /** A part that would start after its end is missing. */
  private void set(int from, int to, CallbackVector result, int row) {
    if (from > to) {
      result.setNull(row);
    } else {
      result.setBytes(row, url, from, to - from);
    }
  }

  /** The end of a host's name whose last label starts with a letter, or -1. */
  private int skipHost(int from) {
    for (int label = from; ; ) {
      int end = skip(LABEL, label);
      if (end == label || url[label] == '-' || url[end - 1] == '-') {
        return -1;
      } else if (url[end] != '.') {
        return LETTERS[url[label] & 0xFF] ? end : -1;
      }
      label = end + 1;
    }
  }

  /** It also passes escapes, and visible characters beyond ASCII. */
  private int skipEscaped(boolean[] allowed, int from) {
    for (int at = skip(allowed, from); ; at = skip(allowed, at)) {
      if (url[at] == '%' && isHex(url[at + 1]) && isHex(url[at + 2])) {
        at += 3;
      } else if (url[at] < 0 && isVisible(Utf8.codePoint(url, at))) {
        at += Utf8.width(url[at]);
      } else {
        return at;
      }
    }
  }

  private int skip(boolean[] allowed, int from) {
    byte[] text = url;
    int at = from;
    while (allowed[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private static boolean isHex(byte c) {
    return HexFormat.isHexDigit(c);
  }

  private static boolean isVisible(int codePoint) {
    return !Character.isSpaceChar(codePoint) && !Character.isISOControl(codePoint);
  }

  private static boolean[] bytesOf(String characterClass) {
    Pattern pattern = Pattern.compile(characterClass);
    boolean[] members = new boolean[256];
    for (int c = 0; c < 128; c++) {
      members[c] = pattern.matcher(Character.toString(c)).matches();
    }
    return members;
  }
}
