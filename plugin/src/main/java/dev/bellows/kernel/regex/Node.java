package dev.bellows.kernel.regex;

import dev.bellows.kernel.Utf8;
import dev.bellows.kernel.regex.Term.Mode;
import java.util.Arrays;
import java.util.stream.Stream;

/** A step of a compiled pattern, with all that follows it. Choices are tried in Java's order. */
abstract class Node {
  private static final int MAX_DEPTH = 200;

  /** By byte, with {@link Search#END}: where it is false, this node cannot match. */
  final boolean[] first;

  Node(boolean[] first) {
    this.first = first;
  }

  /** The position at which the whole pattern's match ends, or -1. */
  abstract int match(Search search, int at);

  final int tryAt(Search search, int at) {
    return first[search.text[at] & 0xFF] && --search.budget >= 0 ? match(search, at) : -1;
  }

  static boolean[] union(boolean[] one, boolean[] other) {
    boolean[] both = one.clone();
    for (int i = 0; i < both.length; i++) {
      both[i] |= other[i];
    }
    return both;
  }

  /** The end of the pattern. */
  static final class Accept extends Node {
    Accept() {
      super(new boolean[256]);
      Arrays.fill(first, 0, 0x80, true);
      Arrays.fill(first, 0xC0, first.length, true);
    }

    @Override
    int match(Search search, int at) {
      return at;
    }
  }

  static final class Text extends Node {
    private final byte[] bytes;
    private final Node next;

    Text(byte[] bytes, Node next) {
      super(new boolean[256]);
      first[bytes[0] & 0xFF] = true;
      this.bytes = bytes;
      this.next = next;
    }

    @Override
    int match(Search search, int at) {
      byte[] text = search.text;
      for (int i = 0; i < bytes.length; i++) {
        if (text[at + i] != bytes[i]) {
          return -1;
        }
      }
      return next.match(search, at + bytes.length);
    }
  }

  /** Some number of characters of one class. */
  static final class Run extends Node {
    private final CharClass members;
    private final int least;
    private final int most;
    private final Mode mode;
    private final Node next;

    Run(CharClass members, int least, int most, Mode mode, Node next) {
      super(least > 0 ? members.firstBytes() : union(members.firstBytes(), next.first));
      this.members = members;
      this.least = least;
      this.most = most;
      this.mode = mode;
      this.next = next;
    }

    @Override
    int match(Search search, int at) {
      int shortest = at;
      for (int i = 0; i < least; i++) {
        shortest = members.step(search.text, shortest);
        if (shortest < 0) {
          return -1;
        }
      }
      if (least == most) {
        return next.match(search, shortest);
      }
      return mode == Mode.LAZY ? growing(search, shortest) : shrinking(search, shortest);
    }

    private int growing(Search search, int shortest) {
      int at = shortest;
      for (int count = least; ; count++) {
        int end = next.tryAt(search, at);
        if (end >= 0 || count == most || search.budget < 0) {
          return end;
        }
        at = members.step(search.text, at);
        if (at < 0) {
          return -1;
        }
      }
    }

    private int shrinking(Search search, int shortest) {
      int longest = longest(search.text, shortest);
      // No node starts within a character, so this can go back by bytes.
      for (int at = longest; at >= (mode == Mode.POSSESSIVE ? longest : shortest); at--) {
        int end = next.tryAt(search, at);
        if (end >= 0) {
          return end;
        }
      }
      return -1;
    }

    private int longest(byte[] text, int shortest) {
      if (most == Term.UNBOUNDED) {
        return members.skipAll(text, shortest);
      }
      int at = shortest;
      for (int count = least; count < most; count++) {
        int after = members.step(text, at);
        if (after < 0) {
          break;
        }
        at = after;
      }
      return at;
    }
  }

  /** The first of its options that leads to a match. An option may lead back to it. */
  static final class Choice extends Node {
    final Node[] options;

    Choice(Node... options) {
      super(Stream.of(options).map(option -> option.first).reduce(Node::union).orElseThrow());
      this.options = options;
    }

    @Override
    int match(Search search, int at) {
      if (++search.depth > MAX_DEPTH) {
        search.budget = -1;
      }
      int end = -1;
      for (int i = 0; end < 0 && i < options.length; i++) {
        end = options[i].tryAt(search, at);
      }
      search.depth--;
      return end;
    }
  }

  /** Notes a bound of a group that is not repeated, once the rest has matched. */
  static final class Capture extends Node {
    private final int slot;
    private final Node next;

    Capture(int slot, Node next) {
      super(next.first);
      this.slot = slot;
      this.next = next;
    }

    @Override
    int match(Search search, int at) {
      int end = next.match(search, at);
      if (end >= 0) {
        search.bounds[slot] = at;
      }
      return end;
    }
  }

  static final class Anchored extends Node {
    private final Term.Anchor anchor;
    private final Node next;

    Anchored(Term.Anchor anchor, Node next) {
      super(next.first);
      this.anchor = anchor;
      this.next = next;
    }

    @Override
    int match(Search search, int at) {
      byte[] text = search.text;
      boolean holds =
          switch (anchor) {
            case START -> at == 0;
            case END -> at == search.length;
            case END_OF_LAST_LINE -> endsLastLine(text, at, search.length - at);
            case WORD_BOUNDARY -> isBoundary(text, at);
            case NO_WORD_BOUNDARY -> !isBoundary(text, at);
          };
      return holds ? next.match(search, at) : -1;
    }

    private static boolean endsLastLine(byte[] text, int at, int left) {
      return switch (left) {
        case 0 -> true;
        case 1 -> text[at] == '\r' || (text[at] == '\n' && (at == 0 || text[at - 1] != '\r'));
        case 2 -> (text[at] == '\r' && text[at + 1] == '\n') || Utf8.codePoint(text, at) == 0x85;
        case 3 -> (Utf8.codePoint(text, at) | 1) == 0x2029;
        default -> false;
      };
    }

    /** Only in ASCII text: beyond it the versions of Java differ. */
    private static boolean isBoundary(byte[] text, int at) {
      return (at > 0 && isWord(text[at - 1])) != isWord(text[at]);
    }

    private static boolean isWord(byte c) {
      return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    }
  }

  /** Tests what follows, or what starts so many characters back. */
  static final class Look extends Node {
    private final Node body;
    private final int back;
    private final boolean isNegative;
    private final Node next;

    Look(Node body, int back, boolean isNegative, Node next) {
      super(next.first);
      this.body = body;
      this.back = back;
      this.isNegative = isNegative;
      this.next = next;
    }

    @Override
    int match(Search search, int at) {
      int start = at;
      for (int left = back; left > 0 && --start >= 0; ) {
        left -= Utf8.isContinuation(search.text[start]) ? 0 : 1;
      }
      boolean found = start >= 0 && body.tryAt(search, start) >= 0;
      return found != isNegative ? next.match(search, at) : -1;
    }
  }
}
