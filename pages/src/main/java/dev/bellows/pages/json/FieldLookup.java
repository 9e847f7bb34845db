package dev.bellows.pages.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds a struct's field by the bytes of its name in JSON, once it has seen that spelling. */
public final class FieldLookup {
  public static final int ABSENT = -1;

  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** Beside those of the struct's own fields. */
  private static final int OTHER_SPELLINGS = 32;

  private static final class Spelling {
    final int length;
    final long head;
    final long[] rest;
    final int position;

    Spelling(JsonInput json, int position) {
      length = json.textLength();
      head = json.textWord(0);
      rest = new long[Math.max(0, length - 1) / Long.BYTES];
      Arrays.setAll(rest, i -> json.textWord(Long.BYTES * (i + 1)));
      this.position = position;
    }

    boolean hasRestOf(JsonInput json) {
      for (int i = 0; i < rest.length; i++) {
        if (rest[i] != json.textWord(Long.BYTES * (i + 1))) {
          return false;
        }
      }
      return true;
    }
  }

  private final ToIntFunction<String> positions;
  private final @Nullable Spelling[] slots;
  private int room;

  /** Whether it has seen every spelling without escapes that names a field. */
  private boolean isComplete;

  public FieldLookup(int fields, ToIntFunction<String> positions) {
    this.positions = positions;
    room = fields + OTHER_SPELLINGS;
    slots = new Spelling[4 * Integer.highestOneBit(room)];
  }

  /** For names that must match exactly. Of equal names it finds the first. */
  public static FieldLookup of(List<String> names) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.putIfAbsent(names.get(i), i);
    }
    FieldLookup lookup =
        new FieldLookup(names.size(), name -> positions.getOrDefault(name, ABSENT));
    JsonInput json = new JsonInput(0);
    for (String name : names) {
      if (name.chars().allMatch(next -> next >= ' ' && next != '"' && next != '\\')) {
        byte[] quoted = ('"' + name + '"').getBytes(UTF_8);
        json.reset(quoted, 0, quoted.length);
        json.readString();
        lookup.positionOf(json);
      }
    }
    lookup.isComplete = true;
    return lookup;
  }

  /** That of the input's last string. */
  public int positionOf(JsonInput json) {
    int length = json.textLength();
    long head = json.textWord(0);
    long tail = length > Long.BYTES ? json.textWord(length - Long.BYTES) : 0;
    long hash = (head + Long.rotateLeft(tail, 29)) * SPREAD;
    // Such names as question_17_response differ only in the middle.
    for (int at = Long.BYTES; at < length - Long.BYTES; at += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) + json.textWord(at)) * SPREAD;
    }
    int slot = (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1L));
    for (Spelling seen = slots[slot]; seen != null; seen = slots[slot]) {
      if (seen.head == head && seen.length == length && seen.hasRestOf(json)) {
        return seen.position;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    return isComplete && !json.hasEscapes() ? ABSENT : learn(json, slot);
  }

  private int learn(JsonInput json, int slot) {
    int position = positions.applyAsInt(json.text());
    if (room > 0) {
      room--;
      slots[slot] = new Spelling(json, position);
    }
    return position;
  }
}
