package dev.bellows.lake.decode;

import dev.bellows.pages.json.JsonInput;
import dev.bellows.pages.json.JsonNumber;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object straight into a row. Only what may not fit becomes {@link Values} first, and
 * the row is the one that the whole record would make that way.
 */
final class JsonRowReader {
  private final StructColumn table;
  private final Misfits misfits;
  private final JsonInput input;

  JsonRowReader(StructColumn table, Misfits misfits, int maxDepth) {
    this.table = table;
    this.misfits = misfits;
    input = new JsonInput(maxDepth);
  }

  /**
   * Null if the record must be seen whole: it is no object of strict JSON, a name comes twice, it
   * may be an envelope, or it may be a dead letter.
   */
  @Nullable Row read(byte[] bytes, int start) {
    input.reset(bytes, start, bytes.length);
    try {
      JsonInput.require(input.peek() == '{');
      Row row = struct(input, table);
      JsonInput.require(input.isAtEnd());
      return row;
    } catch (JsonInput.Unusual | BadRecord e) {
      // What follows may still make it a row, or show that it is no JSON at all.
      misfits.clear();
      return null;
    }
  }

  private Row struct(JsonInput json, StructColumn struct) {
    Row row = struct.newRow(misfits);
    long seen = 0;
    boolean[] seenIfWide = row.size() > Long.SIZE ? new boolean[row.size()] : null;
    for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      int position = struct.lookup.positionOf(json);
      if (position == StructColumn.ABSENT) {
        lack(json, struct);
        continue;
      }
      JsonInput.require(seenIfWide == null ? (seen >>> position & 1) == 0 : !seenIfWide[position]);
      seen |= 1L << position;
      if (seenIfWide != null) {
        seenIfWide[position] = true;
      }
      int since = misfits.count();
      row.set(position, value(json, struct.columns[position]));
      if (misfits.count() > since) {
        misfits.inField(since, struct.names[position]);
      }
    }
    return struct.complete(row);
  }

  @SuppressWarnings("ReferenceEquality") // Only the row itself can be an envelope.
  private void lack(JsonInput json, StructColumn struct) {
    String name = json.text();
    JsonInput.require(struct != table || !ConnectEnvelope.hasKey(name));
    if (struct.ignoresNew) {
      json.skipValue();
    } else {
      struct.lack(name, tree(json), misfits);
    }
  }

  private @Nullable Object value(JsonInput json, Column column) {
    int first = json.peek();
    if (first == '"') {
      json.readString();
      Object usual = json.hasEscapes() ? null : fit(slice(json), column);
      return usual != null ? usual : column.fit(json.text(), misfits);
    }
    if (first <= '9') {
      JsonNumber number = json.readNumber();
      Object usual = JsonNumbers.fit(number, column);
      return usual != null ? usual : column.fit(JsonNumbers.value(number), misfits);
    }
    if (first == '{' && column instanceof StructColumn struct) {
      return struct(json, struct);
    }
    if (column instanceof CollectionColumn collection
        && !collection.isBlank
        && first == (column.kind == Type.TypeID.LIST ? '[' : '{')) {
      return first == '[' ? list(json, collection) : map(json, collection);
    }
    Object value = tree(json);
    return value == null || (column.kind == Type.TypeID.BOOLEAN && value instanceof Boolean)
        ? value
        : column.fit(value, misfits);
  }

  private static Utf8Slice slice(JsonInput json) {
    return new Utf8Slice(json.bytes(), json.textStart(), json.textLength());
  }

  private static @Nullable Object fit(Utf8Slice text, Column column) {
    return column.kind == Type.TypeID.STRING
        ? text
        : column.kind == Type.TypeID.TIMESTAMP ? Rfc3339.micros(text) : null;
  }

  private Object list(JsonInput json, CollectionColumn column) {
    List<@Nullable Object> list = new ArrayList<>();
    for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
      int since = misfits.count();
      column.add(list, value(json, column.item), since, misfits);
    }
    return list;
  }

  private Object map(JsonInput json, CollectionColumn column) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      String key = json.text();
      int since = misfits.count();
      if (CollectionColumn.isFree(map, key)) {
        column.putFitted(map, key, value(json, column.item), since, misfits);
      } else {
        column.put(map, key, tree(json), misfits);
      }
    }
    return map;
  }

  /** The next value, as one of the {@link Values}. */
  private @Nullable Object tree(JsonInput json) {
    switch (json.peek()) {
      case '{' -> {
        Values.Fields fields = new Values.Fields();
        for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
          json.readName();
          fields.add(json.text(), tree(json));
        }
        return fields;
      }
      case '[' -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
          items.add(tree(json));
        }
        return items;
      }
      case '"' -> {
        json.readString();
        return json.text();
      }
      case 't', 'f' -> {
        return json.readBoolean();
      }
      case 'n' -> {
        json.readNull();
        return null;
      }
      default -> {
        return JsonNumbers.value(json.readNumber());
      }
    }
  }
}
